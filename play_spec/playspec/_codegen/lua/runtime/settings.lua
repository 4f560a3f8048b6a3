-- Checks the seed, preset and params that a run is given.
local errors = require("errors")
local text = require("text")
local json = require("json")
local shapes = require("shapes")

local settings = {}

function settings.unknown(kind, name, known, at)
  local names = text.sorted_keys(known)
  local hint = #names > 0 and #names <= 12 and " (there are: " .. table.concat(names, ", ") .. ")"
  errors.setting("there is no " .. kind .. " " .. shapes.shown(name) .. (hint or ""), at)
end

function settings.seed(blueprint, seed)
  if seed == nil then return blueprint.seed end
  if not json.is_int(seed) or seed < 0 then
    errors.setting("a seed is an integer from 0 to 2^53 - 1")
  end
  return math.floor(seed)
end

local function wanted_instead(param, value)
  if type(param.value) == "boolean" then return type(value) ~= "boolean" and "true or false" end
  if not json.is_int(value) then return "an integer within ±(2^53 - 1)" end
  local found = ", not " .. text.int_text(value)
  if param.min and value < param.min then return "at least " .. text.int_text(param.min) .. found end
  return param.max and value > param.max and "at most " .. text.int_text(param.max) .. found
end

-- Every param: the defaults, under the preset, under `params`.
function settings.params(blueprint, params, preset)
  local values = json.object({})
  for name, param in pairs(blueprint.params) do
    values[name] = param.value
  end
  if preset ~= nil then
    local presets = blueprint.presets
    for name, value in pairs(presets[preset] or settings.unknown("preset", preset, presets, "/presets")) do
      values[name] = value
    end
  end
  if params ~= nil and not json.is_object(params) then
    errors.setting("params are a table of values by name", "/params")
  end
  for _, name in ipairs(text.sorted_keys(params or {})) do
    local at, value = shapes.pointer("/params", name), params[name]
    local param = blueprint.params[name] or settings.unknown("param", name, blueprint.params, at)
    local wanted = wanted_instead(param, value)
    if wanted then errors.setting("param " .. text.quoted(name) .. " must be " .. wanted, at) end
    values[name] = type(value) == "number" and math.floor(value) or value
  end
  return values
end

return settings
