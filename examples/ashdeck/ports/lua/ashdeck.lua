-- Ashdeck in Lua 5.4. This file is the game alone; host.lua connects it to playspec.

local CARDS = {
  { id = "strike", cost = 1, damage = 6, block = 0, copies = 4 },
  { id = "heavy", cost = 2, damage = 12, block = 0, copies = 2 },
  { id = "jab", cost = 1, damage = 4, block = 0, copies = 4 },
  { id = "guard", cost = 1, damage = 0, block = 5, copies = 1 },
  { id = "bash", cost = 2, damage = 8, block = 0, copies = 1 },
}

local MODULUS = 2147483647
local MULTIPLIER = 48271

local Game = {}
Game.__index = Game

-- The product needs 47 bits, which Lua's 64-bit integers hold.
function Game:below(n)
  self.random = self.random * MULTIPLIER % MODULUS
  return self.random % n
end

function Game:shuffle(cards)
  for i = #cards, 2, -1 do
    local j = self:below(i) + 1 -- the spec counts from 0, Lua from 1
    cards[i], cards[j] = cards[j], cards[i]
  end
end

function Game:refill()
  while #self.hand < math.min(self.params.handSize, self.deck_size) do
    if #self.deck == 0 then
      self.deck, self.discard = self.discard, {}
      self:shuffle(self.deck)
    end
    table.insert(self.hand, table.remove(self.deck, 1))
  end
end

function Game:check_goals()
  if self.enemy_hp <= 0 then
    self.over, self.won = true, true
  elseif self.player_hp <= 0 or self.turn > self.params.turnLimit then
    self.over = true
  end
end

function Game.new(seed, params)
  local game = setmetatable({
    params = params,
    random = math.max(seed % MODULUS, 1), -- a state of 0 would stay 0 for ever
    deck = {},
    hand = {},
    discard = {},
    turn = 1,
    played = 0,
    dealt = 0,
    energy = params.energyPerTurn,
    block = 0,
    player_hp = params.playerStartHp,
    enemy_hp = params.enemyStartHp,
    over = false,
    won = false,
  }, Game)
  for _, card in ipairs(CARDS) do
    for _ = 1, card.copies do
      table.insert(game.deck, card)
    end
  end
  game.deck_size = #game.deck
  game:shuffle(game.deck)
  game:refill()
  game:check_goals()
  return game
end

-- Each verb returns false, and changes nothing, when the action is illegal.

function Game:play(slot)
  local card = self.hand[slot + 1]
  if self.over or not card or card.cost > self.energy then
    return false
  end
  table.remove(self.hand, slot + 1)
  table.insert(self.discard, card)
  self.energy = self.energy - card.cost
  self.block = self.block + card.block
  self.enemy_hp = self.enemy_hp - card.damage
  self.dealt = self.dealt + card.damage
  self.played = self.played + 1
  self:check_goals()
  return true
end

function Game:end_turn()
  if self.over then
    return false
  end
  self.player_hp = self.player_hp - math.max(0, self.params.enemyAttack - self.block)
  self.block = 0
  self.energy = self.params.energyPerTurn
  self.turn = self.turn + 1
  self:refill()
  self:check_goals()
  return true
end

return Game
