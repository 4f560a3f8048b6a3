-- The language's lists. Its indexes count from 0, and Lua's from 1.
local errors = require("errors")
local numbers = require("numbers")

local lists = {}

local checked, trap = numbers.checked, errors.trap
local MAX_LENGTH, MAX_EVENTS = 100000, 1000

local function item(items, index, at)
  local found = items[index + 1]
  if found == nil then trap("index", at) end
  return found
end
lists.item = item

function lists.set_item(items, index, value, at)
  item(items, index, at)
  items[index + 1] = value
end

function lists.last(items, at)
  return item(items, #items - 1, at)
end

local function index(items, wanted)
  for i = 1, #items do
    if items[i] == wanted then return i - 1 end
  end
  return -1
end
lists.index = index

function lists.contains(wanted, items)
  return index(items, wanted) >= 0
end

function lists.count(items, wanted)
  local count = 0
  for i = 1, #items do
    if items[i] == wanted then count = count + 1 end
  end
  return count
end

function lists.sum(items, at)
  local total = 0
  for i = 1, #items do
    total = checked(total + items[i], at)
  end
  return total
end

function lists.least(items, at)
  local least = item(items, 0, at)
  for i = 2, #items do
    if items[i] < least then least = items[i] end
  end
  return least
end

function lists.greatest(items, at)
  local greatest = item(items, 0, at)
  for i = 2, #items do
    if items[i] > greatest then greatest = items[i] end
  end
  return greatest
end

function lists.argmin(items, at)
  return index(items, lists.least(items, at))
end

function lists.argmax(items, at)
  return index(items, lists.greatest(items, at))
end

function lists.slice(items, start, stop)
  local part = {}
  start = math.max(start, 0)
  for i = start + 1, math.min(stop, #items) do
    part[i - start] = items[i]
  end
  return part
end

-- An empty list with room for some items. One that grows from nothing is moved at 1, 2, 4 and 8.
local function roomy()
  return { nil, nil, nil, nil, nil, nil, nil, nil, nil, nil, nil, nil, nil, nil, nil, nil }
end
lists.roomy = roomy

local function copy(items)
  local twin = #items > 4 and roomy() or {}
  for i = 1, #items do
    twin[i] = items[i]
  end
  return twin
end
lists.copy = copy

function lists.reversed(items)
  local result, count = {}, #items
  for i = 1, count do
    result[i] = items[count + 1 - i]
  end
  return result
end

local function range_stop(start, stop, at)
  if at and stop - start > MAX_LENGTH then trap("limit", at) end
  return stop
end
lists.range_stop = range_stop

function lists.range(start, stop, at)
  local items = {}
  for i = 1, range_stop(start, stop, at) - start do
    items[i] = start + (i - 1)
  end
  return items
end

function lists.repeated(value, count, at)
  local items = {}
  for i = 1, range_stop(0, count, at) do
    items[i] = value
  end
  return items
end

function lists.sorted(items)
  local result = copy(items)
  table.sort(result)
  return result
end

function lists.sort_by(items, keys, at)
  if #items ~= #keys then trap("domain", at) end
  local order = lists.range(1, #items + 1)
  table.sort(order, function(a, b)
    return keys[a] < keys[b] or keys[a] == keys[b] and a < b
  end)
  for i = 1, #order do
    order[i] = items[order[i]]
  end
  return order
end

-- Keeps the first item of each key. Without `keys`, an item is its own.
function lists.unique(items, keys)
  local firsts, seen = {}, {}
  for i, key in ipairs(keys or items) do
    if not seen[key] then seen[key], firsts[#firsts + 1] = true, items[i] end
  end
  return firsts
end

local MAX_REUSED = 1000

-- The actions or events of one name that have a single argument, by that argument. They never
-- change, so the first few are kept to be used again.
function lists.reused(name)
  local count = 0
  local function make(kept, argument)
    local made = { name, argument }
    if count < MAX_REUSED then kept[argument], count = made, count + 1 end
    return made
  end
  return setmetatable({}, { __index = make })
end

function lists.fitted(items, at)
  range_stop(0, #items, at)
  return items
end

-- LuaJIT 2.1.0-beta3 may keep a list's old length when it was changed through another name. It
-- forgets every length at a store under a fraction, so each change of length makes one.
local changes = { [0.5] = 0 }
local function resized()
  changes[0.5] = changes[0.5] + 1
end

function lists.push(items, value, at)
  local count = #items
  if count >= MAX_LENGTH and at then trap("limit", at) end
  items[count + 1] = value
  resized()
end

function lists.emit(events, event, at)
  local count = #events
  if count >= MAX_EVENTS then trap("limit", at) end
  events[count + 1] = event
  resized()
end

function lists.insert(items, position, value, at)
  if position < 0 or position > #items then trap("index", at) end
  range_stop(0, #items + 1, at)
  table.insert(items, position + 1, value)
  resized()
end

local function extend(items, more, at)
  local count = #items
  for i = 1, range_stop(-count, #more, at) do
    items[count + i] = more[i]
  end
  resized()
  return items
end
lists.extend = extend

function lists.concat(items, more, at)
  return extend(copy(items), more, at)
end

-- A list that was written in pieces, because one Lua function could not hold it.
function lists.pieced(pieces)
  local items = {}
  for i = 1, #pieces do
    extend(items, pieces[i])
  end
  return items
end

-- The same for a table with names as its keys.
function lists.merged(pieces)
  local entries = {}
  for i = 1, #pieces do
    for key, value in pairs(pieces[i]) do
      entries[key] = value
    end
  end
  return entries
end

local function take(items, position, at)
  item(items, position, at)
  local taken = table.remove(items, position + 1)
  resized()
  return taken
end
lists.take = take

function lists.pop(items, at)
  return take(items, #items - 1, at)
end

function lists.remove(items, value, at)
  take(items, index(items, value), at)
end

function lists.clear(items)
  local count = #items
  -- Events are cleared in each step, and LuaJIT is much faster where it meets no loop.
  if count == 1 then
    items[1] = nil
  elseif count > 1 then
    for i = count, 1, -1 do
      items[i] = nil
    end
  end
  if count > 0 then resized() end
end

return lists
