-- Random streams: one MINSTD generator for each name. A port gives a stream a `dealer`, which
-- hears each draw and may put another result in its place.
local errors = require("errors")
local text = require("text")
local lists = require("lists")

local streams = {}

local floor, trap = math.floor, errors.trap
local MODULUS, WORD = 2147483647, 4294967296

-- Lua 5.1 has no bit operations.
local NIBBLES = { [0] = 0 }
for pair = 1, 255 do
  local a, b = floor(pair / 16), pair % 16
  NIBBLES[pair] = 2 * NIBBLES[floor(a / 2) * 16 + floor(b / 2)] + (a + b) % 2
end

local function xor(a, b)
  local low, unit = 0, 1
  while b > 0 do
    low = low + NIBBLES[a % 16 * 16 + b % 16] * unit
    a, b, unit = floor(a / 16), floor(b / 16), unit * 16
  end
  return a * unit + low
end

-- The low 32 bits of a product, in halves that a double holds.
local function times(a, b)
  return (floor(a / 65536) * b % 65536 * 65536 + a % 65536 * b) % WORD
end

-- A generator state from ASCII text: FNV-1a, then MurmurHash3's finalizer.
local function mixed(s)
  local value = 2166136261
  for i = 1, #s do
    value = times(xor(value, s:byte(i)), 16777619)
  end
  value = times(xor(value, floor(value / 65536)), 2246822507)
  value = times(xor(value, floor(value / 8192)), 3266489909)
  return xor(value, floor(value / 65536)) % (MODULUS - 1) + 1
end

-- Mixing is slow, so a stream finds its first position only when that is read.
local Unread = {}

function Unread.__index(stream)
  stream.position = mixed(text.int_text(stream.seed) .. ":" .. stream.name)
  return stream.position
end

function streams.new(name, seed, position, dealer)
  if name == "main" then position = position or math.max(seed % MODULUS, 1) end
  local stream = { name = name, seed = seed, position = position, dealer = dealer or false }
  return setmetatable(stream, Unread)
end

local function below(stream, count)
  local position = stream.position * 48271 % MODULUS
  stream.position = position
  return position % count
end

function streams.roll(stream, low, high, at)
  local sides = high - low + 1
  if sides <= 0 or sides >= MODULUS then trap("domain", at) end
  local drawn = low + below(stream, sides)
  return stream.dealer and stream.dealer(drawn, stream.name, "roll", low, high) or drawn
end

function streams.pick(stream, items, at)
  if #items == 0 then trap("index", at) end
  local drawn = below(stream, #items)
  return items[(stream.dealer and stream.dealer(drawn, stream.name, "pick", #items) or drawn) + 1]
end

function streams.chance(stream, numerator, denominator, at)
  if denominator <= 0 or denominator >= MODULUS then trap("domain", at) end
  local holds = below(stream, denominator) < numerator
  if not stream.dealer then return holds end
  return stream.dealer(holds and 1 or 0, stream.name, "chance", numerator, denominator) == 1
end

function streams.weighted(stream, weights, at)
  local total = 0
  for i = 1, #weights do
    total = total + weights[i]
    if weights[i] < 0 or total >= MODULUS then trap("domain", at) end
  end
  if total == 0 then trap("domain", at) end
  local left, drawn = below(stream, total), 0
  while left >= weights[drawn + 1] do
    left, drawn = left - weights[drawn + 1], drawn + 1
  end
  if not stream.dealer then return drawn end
  return stream.dealer(drawn, stream.name, "weighted", lists.copy(weights))
end

function streams.shuffle(stream, items)
  local order = stream.dealer and lists.range(0, #items) or lists.copy(items)
  for i = #order, 2, -1 do
    local j = below(stream, i) + 1
    order[i], order[j] = order[j], order[i]
  end
  if not stream.dealer then return order end
  for i, place in ipairs(stream.dealer(order, stream.name, "shuffle", #items)) do
    order[i] = items[place + 1]
  end
  return order
end

function streams.bag(stream, items, store, at)
  if #store == 0 then lists.extend(store, streams.shuffle(stream, items)) end
  return lists.pop(store, at)
end

return streams
