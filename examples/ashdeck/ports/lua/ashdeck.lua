-- Ashdeck for Lua 5.1, Lua 5.4 and LuaJIT. This file is the game alone.

local json = require("json")

local CARDS = {
  { id = "strike", cost = 1, damage = 6, block = 0, copies = 4 },
  { id = "heavy", cost = 2, damage = 12, block = 0, copies = 2 },
  { id = "jab", cost = 1, damage = 4, block = 0, copies = 4 },
  { id = "guard", cost = 1, damage = 0, block = 5, copies = 1 },
  { id = "bash", cost = 2, damage = 8, block = 0, copies = 1 },
}

local CARD_BY_ID = {}
for _, card in ipairs(CARDS) do
  CARD_BY_ID[card.id] = card
end

-- The spec's name for each field of the state, and this file's.
local PILES = { "deck", "hand", "discard" }
local NUMBERS = {
  turn = "turn", played = "played", dealt = "dealt", energy = "energy", block = "block",
  playerHp = "player_hp", enemyHp = "enemy_hp",
}

local MODULUS = 2147483647
local MULTIPLIER = 48271

local Game = {}
Game.__index = Game

-- The product needs 47 bits, which both a 64-bit integer and a double hold.
function Game:below(n)
  self.random = self.random * MULTIPLIER % MODULUS
  return self.random % n
end

-- For each place of a shuffled pile, the position that its card comes from, counted from 0.
function Game:draw_order(count)
  local order = {}
  for i = 1, count do
    order[i] = i - 1
  end
  for i = count, 2, -1 do
    local j = self:below(i) + 1 -- the spec counts from 0, Lua from 1
    order[i], order[j] = order[j], order[i]
  end
  return order
end

function Game:shuffled(cards)
  local result = {}
  for i, position in ipairs(self:order(#cards)) do
    result[i] = cards[position + 1]
  end
  return result
end

function Game:refill()
  while #self.hand < math.min(self.params.handSize, self.deck_size) do
    if #self.deck == 0 then
      self.deck, self.discard = self:shuffled(self.discard), {}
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

-- A test may pass an `order` that takes the place of Game.draw_order.
function Game.new(seed, params, order)
  local game = setmetatable({
    params = params,
    order = order or Game.draw_order,
    -- A state of 0 would stay 0 for ever. On doubles, % can be wrong for the largest seeds.
    random = math.max(math.fmod(seed, MODULUS), 1),
    events = {},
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
  game.deck = game:shuffled(game.deck)
  game:refill()
  game:check_goals()
  return game
end

-- The state as the spec names it, with cards as their ids.
function Game:state()
  local state = {}
  for _, pile in ipairs(PILES) do
    state[pile] = {}
    for i, card in ipairs(self[pile]) do
      state[pile][i] = card.id
    end
  end
  for name, field in pairs(NUMBERS) do
    state[name] = self[field]
  end
  return state
end

function Game:set_state(state)
  for _, pile in ipairs(PILES) do
    self[pile] = {}
    for i, id in ipairs(state[pile]) do
      self[pile][i] = CARD_BY_ID[id]
    end
  end
  for name, field in pairs(NUMBERS) do
    self[field] = state[name]
  end
end

function Game:save()
  local rest = {
    params = self.params, random = self.random, deck_size = self.deck_size,
    over = self.over, won = self.won,
  }
  return json.encode({ state = self:state(), rest = rest })
end

function Game.load(text, order)
  local save = json.decode(text)
  local game = setmetatable(save.rest, Game)
  game.order, game.events = order or Game.draw_order, {}
  game:set_state(save.state)
  return game
end

-- What has happened since the last call, for the screen to show.
function Game:take_events()
  local events = self.events
  self.events = {}
  return events
end

function Game:can_play(slot)
  local card = self.hand[slot + 1]
  return not self.over and card ~= nil and card.cost <= self.energy
end

function Game:can_end_turn()
  return not self.over
end

-- Each verb returns false, and changes nothing, when the action is illegal.

function Game:play(slot)
  if not self:can_play(slot) then
    return false
  end
  local card = table.remove(self.hand, slot + 1)
  table.insert(self.discard, card)
  self.energy = self.energy - card.cost
  self.block = self.block + card.block
  self.enemy_hp = self.enemy_hp - card.damage
  self.dealt = self.dealt + card.damage
  self.played = self.played + 1
  if card.damage > 0 then
    table.insert(self.events, { "struck", card.damage })
  end
  if card.block > 0 then
    table.insert(self.events, { "guarded", card.block })
  end
  self:check_goals()
  return true
end

function Game:end_turn()
  if not self:can_end_turn() then
    return false
  end
  local wound = math.max(0, self.params.enemyAttack - self.block)
  self.player_hp = self.player_hp - wound
  table.insert(self.events, { "attacked", wound })
  self.block = 0
  self.energy = self.params.energyPerTurn
  self.turn = self.turn + 1
  self:refill()
  self:check_goals()
  return true
end

return Game
