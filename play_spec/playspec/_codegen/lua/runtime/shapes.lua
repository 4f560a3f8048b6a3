-- Types at run time: between JSON values and those that the rules hold.
-- A shape is "int", "bool" or "text", or has the key `row`, `list`, `map` or `record`.
local errors = require("errors")
local text = require("text")
local json = require("json")

local shapes = {}

local MAX_INT, MAX_LENGTH = 9007199254740991, 100000

function shapes.shown(value)
  if type(value) == "number" and not json.is_int(value) then return tostring(value) end
  if json.is_array(value) then return "a list" end
  if json.is_object(value) then return "an object" end
  if type(value) == "table" then return tostring(value.source or "a mixed table"):sub(1, 60) end
  return type(value) == "string" and text.quoted(value:sub(1, 60)) or tostring(value)
end

local function mismatch(at, wanted, found)
  errors.save("expected " .. wanted .. ", not " .. shapes.shown(found), at)
end
shapes.mismatch = mismatch

function shapes.pointer(at, key)
  return at .. "/" .. key:gsub("~", "~0"):gsub("/", "~1")
end

function shapes.read_object(saved, at)
  if not json.is_object(saved) then mismatch(at, "an object", saved) end
  return saved
end

function shapes.read_list(saved, at)
  if not json.is_array(saved) then mismatch(at, "a list", saved) end
  return saved
end

function shapes.read_int(saved, at, low, high)
  low, high = low or -MAX_INT, high or MAX_INT
  if not json.is_int(saved) or saved < low or saved > high then
    mismatch(at, "an integer from " .. text.int_text(low) .. " to " .. text.int_text(high), saved)
  end
  return math.floor(saved)
end

-- Gives each table, which has its `ids`, each id's position in `rows` and its text in `json`.
function shapes.index_rows(tables)
  for _, it in pairs(tables) do
    it.rows, it.json = {}, {}
    for row, id in ipairs(it.ids) do
      it.rows[id], it.json[row] = row, text.quoted(id)
    end
  end
  return tables
end

function shapes.write(blueprint, shape, value)
  if shape == "int" then return value == 0 and 0 or value end
  if type(shape) == "string" then return value end
  if shape.row then return blueprint.tables[shape.row].ids[value] end
  local written = {}
  if shape.list then
    for i = 1, #value do
      written[i] = shapes.write(blueprint, shape.list, value[i])
    end
    return json.array(written)
  elseif shape.map then
    for row, id in ipairs(blueprint.tables[shape.map].ids) do
      written[id] = shapes.write(blueprint, shape.of, value[row])
    end
  else
    for name, field in pairs(blueprint.records[shape.record]) do
      written[name] = shapes.write(blueprint, field, value[name])
    end
  end
  return json.object(written)
end

-- The values of an event or a question by name. They begin after `held[offset]`.
function shapes.write_arguments(blueprint, arguments, held, offset)
  local written = {}
  for i, argument in ipairs(arguments) do
    written[argument.name] = shapes.write(blueprint, argument.shape, held[offset + i])
  end
  return json.object(written)
end

-- The entries under the names that `renamed` gives them. One that moves replaces one that stays.
function shapes.moved(entries, renamed)
  local result = {}
  for key, value in pairs(entries) do
    if not renamed(key) then result[key] = value end
  end
  for _, key in ipairs(text.sorted_keys(entries)) do
    if renamed(key) then result[renamed(key)] = entries[key] end
  end
  return result
end

local function new_name(migration, owner, name)
  local key = owner .. "." .. name
  local new = migration.rows[key] or migration.rename[key]
  return new and new:match("[^.]*$")
end

-- A record's or a map's entries under today's names, without the retired ones.
local function entries_of(reading, owner, saved)
  for _, migration in ipairs(reading.migrations) do
    saved = shapes.moved(saved, function(key) return new_name(migration, owner, key) end)
  end
  local kept = {}
  for key, value in pairs(saved) do
    if not reading.retired[owner .. "." .. key] then kept[key] = value end
  end
  return kept
end

local DEFAULTS = { int = 0, bool = false, text = "" }

local function default(reading, shape)
  if type(shape) == "string" then return DEFAULTS[shape] end
  if shape.row then return 1 end
  local blueprint = reading.machine.blueprint
  if shape.record then return reading.machine:call(blueprint.defaults[shape.record]) end
  local items = {}
  for row = 1, shape.map and #blueprint.tables[shape.map].ids or 0 do
    items[row] = default(reading, shape.of)
  end
  return items
end

local function read_scalar(shape, saved, at)
  if shape == "int" then return shapes.read_int(saved, at) end
  if shape == "bool" then
    if type(saved) ~= "boolean" then mismatch(at, "true or false", saved) end
  elseif type(saved) ~= "string" or text.length(saved) > MAX_LENGTH or not text.is_well_formed(saved) then
    mismatch(at, "well-formed text of at most 100,000 characters", saved)
  end
  return saved
end

-- `reading` has the `machine`, the `migrations` whose renames apply, and the `retired` names.
function shapes.read(reading, shape, saved, at)
  if type(shape) == "string" then return read_scalar(shape, saved, at) end
  local blueprint = reading.machine.blueprint
  if shape.row then
    local id = type(saved) == "string" and saved
    for _, migration in ipairs(reading.migrations) do
      id = id and (new_name(migration, shape.row, id) or id)
    end
    return blueprint.tables[shape.row].rows[id] or mismatch(at, "a row of " .. shape.row, saved)
  end
  local value = default(reading, shape)
  if shape.list then
    if #shapes.read_list(saved, at) > MAX_LENGTH then
      errors.save("a list holds at most 100,000 items", at)
    end
    for i = 1, #saved do
      value[i] = shapes.read(reading, shape.list, saved[i], at .. "/" .. (i - 1))
    end
    return value
  end
  local entries = entries_of(reading, shape.map or shape.record, shapes.read_object(saved, at))
  for _, key in ipairs(text.sorted_keys(entries)) do
    local inside = shapes.pointer(at, key)
    if shape.map then
      local row = blueprint.tables[shape.map].rows[key] or mismatch(inside, "a row of " .. shape.map, key)
      value[row] = shapes.read(reading, shape.of, entries[key], inside)
    else
      local field = blueprint.records[shape.record][key]
      if not field then errors.save(shape.record .. " has no field " .. text.quoted(key), inside) end
      value[key] = shapes.read(reading, field, entries[key], inside)
    end
  end
  return value
end

return shapes
