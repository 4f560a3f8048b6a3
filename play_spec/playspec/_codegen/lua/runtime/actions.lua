-- Actions as JSON values, such as {"bet", "small", true}, and as text: bet(Tier.small, true).
local errors = require("errors")
local json = require("json")
local shapes = require("shapes")

local actions = {}

-- The arguments as the rules hold them, or nil unless they fit a verb.
function actions.arguments(blueprint, action)
  local takes, values = blueprint.verbs[action[1]], {}
  if not takes or #takes ~= #action - 1 then return nil end
  for i, shape in ipairs(takes) do
    local value = action[i + 1]
    if shape == "int" then
      if json.is_int(value) then values[i] = value end
    elseif shape == "bool" then
      if type(value) == "boolean" then values[i] = value end
    else
      values[i] = blueprint.tables[shape.row].rows[value]
    end
    if values[i] == nil then return nil end
  end
  return values
end

-- A copy, in which 1.0 is 1 and -0 is 0.
function actions.copy(action)
  local copy = {}
  for i = 1, #action do
    local value = action[i]
    copy[i] = value == 0 and 0 or json.is_int(value) and math.floor(value) or value
  end
  return copy
end

-- Any action's text, even one that fits no verb.
function actions.write(blueprint, action)
  local takes, words = blueprint.verbs[action[1]] or {}, {}
  for i = 2, #action do
    local owner = type(action[i]) == "string" and type(takes[i - 1]) == "table" and takes[i - 1].row
    words[i - 1] = owner and owner .. "." .. action[i] or shapes.shown(action[i])
  end
  return tostring(action[1]) .. "(" .. table.concat(words, ", ") .. ")"
end

local SPACE, NAME = "[ \t-\r]*", "([A-Za-z0-9_]+)"

local function read_argument(shape, word)
  word = word:match("^" .. SPACE .. "(.-)" .. SPACE .. "$")
  if word == "true" or word == "false" then return word == "true" end
  local sign, digits = word:match("^(%-?)" .. SPACE .. "([0-9][0-9_]*)$")
  if digits then
    if digits:find("^0.") or digits:find("__") or digits:find("_$") then return nil end
    return tonumber(sign .. digits:gsub("_", ""))
  end
  local owner, id = word:match("^" .. NAME .. SPACE .. "%." .. SPACE .. NAME .. "$")
  if type(shape) == "table" and shape.row == owner then return id end
  return nil
end

-- The action that text with literal arguments names. Raises IllegalAction.
function actions.read(blueprint, source)
  local verb, rest = source:match("^" .. SPACE .. NAME .. SPACE .. "(.*)$")
  local inside = rest == "" and "" or rest and rest:match("^%((.*)%)" .. SPACE .. "$")
  if not inside then errors.illegal(source, "An action is written like play(0).") end
  local takes, action = blueprint.verbs[verb] or {}, { verb }
  for word, after in (inside .. ","):gmatch("([^,]*),()") do
    if after > #inside + 1 and word:find("^" .. SPACE .. "$") then break end
    local value = read_argument(takes[#action], word)
    if value == nil then
      errors.illegal(source, "Argument " .. #action .. " is not a literal that the verb takes.")
    end
    action[#action + 1] = value
  end
  return action
end

return actions
