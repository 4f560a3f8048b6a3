-- Ashdeck written by hand, as a yardstick: the same rules, invariants and digest as its spec.

local ENERGY_PER_TURN, HAND_SIZE, TURN_LIMIT = 3, 5, 10
local ENEMY_START_HP, ENEMY_ATTACK, PLAYER_START_HP = 50, 9, 70
local MODULUS = 2147483647

local CARDS = {
  { id = "strike", cost = 1, damage = 6, block = 0, copies = 4 },
  { id = "heavy", cost = 2, damage = 12, block = 0, copies = 2 },
  { id = "jab", cost = 1, damage = 4, block = 0, copies = 4 },
  { id = "guard", cost = 1, damage = 0, block = 5, copies = 1 },
  { id = "bash", cost = 2, damage = 8, block = 0, copies = 1 },
}

local FULL_DECK = {}
for _, card in ipairs(CARDS) do
  for _ = 1, card.copies do
    FULL_DECK[#FULL_DECK + 1] = card
  end
end

local Fight = {}
Fight.__index = Fight

function Fight.new(seed)
  local self = setmetatable({
    position = math.max(seed % MODULUS, 1), deck = false, hand = {}, discard = {},
    turn = 1, last_turn = 1, played = 0, dealt = 0, block = 0, energy = ENERGY_PER_TURN,
    player_hp = PLAYER_START_HP, enemy_hp = ENEMY_START_HP, over = false, won = false,
  }, Fight)
  self.deck = self:shuffled(FULL_DECK)
  self:refill()
  self:settle()
  return self
end

function Fight:shuffled(cards)
  local order = {}
  for i = 1, #cards do
    order[i] = cards[i]
  end
  for i = #order, 2, -1 do
    self.position = self.position * 48271 % MODULUS
    local j = self.position % i + 1
    order[i], order[j] = order[j], order[i]
  end
  return order
end

function Fight:refill()
  while #self.hand < HAND_SIZE do
    if #self.deck == 0 then self.deck, self.discard = self:shuffled(self.discard), {} end
    self.hand[#self.hand + 1] = table.remove(self.deck, 1)
  end
end

function Fight:play(slot)
  local card = table.remove(self.hand, slot)
  self.energy = self.energy - card.cost
  self.block = self.block + card.block
  self.enemy_hp = self.enemy_hp - card.damage
  self.dealt = self.dealt + card.damage
  self.played = self.played + 1
  self.discard[#self.discard + 1] = card
end

function Fight:end_turn()
  self.player_hp = self.player_hp - math.max(0, ENEMY_ATTACK - self.block)
  self.block, self.energy, self.turn = 0, ENERGY_PER_TURN, self.turn + 1
  self:refill()
end

function Fight:card_count()
  return #self.deck + #self.hand + #self.discard
end

function Fight:settle()
  if self.enemy_hp <= 0 then
    self.over, self.won = true, true
  elseif self.player_hp <= 0 or self.turn > TURN_LIMIT then
    self.over = true
  end
  assert(self.block >= 0)
  assert(self.energy >= 0 and self.energy <= ENERGY_PER_TURN)
  assert(self:card_count() == #FULL_DECK)
  assert(self.enemy_hp + self.dealt == ENEMY_START_HP)
  assert(self.turn >= self.last_turn)
  self.last_turn = self.turn
end

local DIGEST = '{"block":%d,"cardCount":%d,"damageConserved":%s,"dealt":%d,"enemyHp":%d,'
  .. '"energy":%d,"hand":[%s],"over":%s,"played":%d,"playerHp":%d,"turn":%d,"won":%s}'

function Fight:digest()
  local ids = {}
  for i, card in ipairs(self.hand) do
    ids[i] = '"' .. card.id .. '"'
  end
  return DIGEST:format(
    self.block, self:card_count(), tostring(self.enemy_hp + self.dealt == ENEMY_START_HP),
    self.dealt, self.enemy_hp, self.energy, table.concat(ids, ","), tostring(self.over),
    self.played, self.player_hp, self.turn, tostring(self.won)
  )
end

function Fight:affordable()
  for slot, card in ipairs(self.hand) do
    if card.cost <= self.energy then return slot end
  end
end

-- Plays the first card it can afford, else ends the turn, and gives the digest.
return function(seed)
  local fight = Fight.new(seed)
  while not fight.over do
    local slot = fight:affordable()
    if slot then fight:play(slot) else fight:end_turn() end
    fight:settle()
  end
  return fight:digest()
end
