-- Just enough JSON for the protocol, so that the port needs nothing but Lua itself.

local json = { null = {} }

local ESCAPED = {
  ['"'] = '"', ["\\"] = "\\", ["\b"] = "b", ["\f"] = "f", ["\n"] = "n", ["\r"] = "r", ["\t"] = "t",
}
local UNESCAPED = { ["/"] = "/" }
for character, letter in pairs(ESCAPED) do
  UNESCAPED[letter] = character
end

local function quote(text)
  return '"' .. text:gsub('[%z\1-\31"\\]', function(character)
    return "\\" .. (ESCAPED[character] or ("u%04x"):format(character:byte()))
  end) .. '"'
end

-- Canonical JSON: keys in byte order, no spaces. An empty table is an array.
function json.encode(value)
  if type(value) == "string" then
    return quote(value)
  elseif type(value) == "number" then
    return ("%.0f"):format(value + 0.0) -- before Lua 5.3, tostring rounds to 14 digits
  elseif value == json.null then
    return "null"
  elseif type(value) ~= "table" then
    return tostring(value)
  end
  local parts = {}
  if value[1] ~= nil or next(value) == nil then
    for i, item in ipairs(value) do
      parts[i] = json.encode(item)
    end
    return "[" .. table.concat(parts, ",") .. "]"
  end
  for key in pairs(value) do
    table.insert(parts, key)
  end
  table.sort(parts) -- byte order, as long as the program stays in the C locale
  for i, key in ipairs(parts) do
    parts[i] = quote(key) .. ":" .. json.encode(value[key])
  end
  return "{" .. table.concat(parts, ",") .. "}"
end

-- Each reader takes the text and a position, and gives a value and the position after it.
local read_value

-- playspec escapes only control characters, so the code of an escape fits in a byte.
local function read_string(text, at)
  local parts = {}
  at = at + 1
  while true do
    local plain, stop, after = text:match('^([^"\\]*)(["\\])()', at)
    table.insert(parts, (assert(plain, "unclosed string")))
    if stop == '"' then
      return table.concat(parts), after
    end
    local code = text:match("^u(%x%x%x%x)", after)
    local character = code and string.char(tonumber(code, 16))
    table.insert(parts, character or UNESCAPED[text:sub(after, after)])
    at = after + (code and 5 or 1)
  end
end

local function read_table(text, at, closer)
  local result = {}
  local after = text:match("^%s*%" .. closer .. "()", at + 1)
  while not after do
    local key = #result + 1
    if closer == "}" then
      key, at = read_value(text, at + 1)
      at = assert(text:match("^%s*():", at), "expected a colon")
    end
    result[key], at = read_value(text, at + 1)
    after = text:match("^%s*%" .. closer .. "()", at)
    at = after or assert(text:match("^%s*(),", at), "expected a comma")
  end
  return result, after
end

local WORDS = { ["true"] = true, ["false"] = false, null = json.null }

function read_value(text, at)
  at = assert(text:find("%S", at), "expected a value")
  local first = text:sub(at, at)
  if first == '"' then
    return read_string(text, at)
  elseif first == "[" or first == "{" then
    return read_table(text, at, first == "[" and "]" or "}")
  end
  -- Every number is below 2^53, so not even a double rounds it.
  local word, after = text:match("^([%w.+-]+)()", at)
  return tonumber(word) or WORDS[word], after
end

function json.decode(text)
  return (read_value(text, 1))
end

return json
