-- JSON whose only numbers are the language's ints. A metatable tells {} from [].
local errors = require("errors")
local text = require("text")

local json = {}

local char, concat, floor = string.char, table.concat, math.floor
local MAX_INT, MAX_DEPTH = 9007199254740991, 1000
local ARRAY, OBJECT = { __jsontype = "array" }, { __jsontype = "object" }
local VERBATIM = { __jsontype = "verbatim" }

function json.array(items)
  return setmetatable(items, ARRAY)
end

function json.object(entries)
  return setmetatable(entries, OBJECT)
end

-- JSON that is kept as its text: null, a number that is no int, or what is written already.
function json.verbatim(source)
  return setmetatable({ source = source }, VERBATIM)
end

json.null = json.verbatim("null")

local function is_a(kind, key_type, value)
  if type(value) ~= "table" then return false end
  local meta = getmetatable(value)
  if type(meta) == "table" and meta.__jsontype then return meta.__jsontype == kind end
  local count = 0
  for key in pairs(value) do
    if type(key) ~= key_type then return false end
    count = count + 1
  end
  return kind == "object" or count == #value
end

-- An empty table that has no mark is both.
function json.is_array(value)
  return is_a("array", "number", value)
end

function json.is_object(value)
  return is_a("object", "string", value)
end

function json.is_int(value)
  return type(value) == "number" and value >= -MAX_INT and value <= MAX_INT and value % 1 == 0
end

-- Canonical JSON.
function json.encode(value)
  local kind, parts = type(value), {}
  if kind == "string" then return text.quoted(value) end
  if kind == "number" then return text.int_text(value) end
  if kind == "boolean" then return tostring(value) end
  if json.is_array(value) then
    for i = 1, #value do
      parts[i] = json.encode(value[i])
    end
    return "[" .. concat(parts, ",") .. "]"
  end
  if not json.is_object(value) then return value.source end
  for i, key in ipairs(text.sorted_keys(value)) do
    parts[i] = text.quoted(key) .. ":" .. json.encode(value[key])
  end
  return "{" .. concat(parts, ",") .. "}"
end

local function fail(wanted, at)
  errors.save("this is not JSON: expected " .. wanted .. " at byte " .. text.int_text(at))
end

local function skip(source, at)
  return source:match("^[ \t\r\n]*()", at)
end

local function utf8_of(code)
  if code < 128 then return char(code) end
  local tail, lead, room = "", 128, 64
  while code >= room do
    tail, code = char(128 + code % 64) .. tail, floor(code / 64)
    lead, room = lead + room, floor(room / 2)
  end
  return char(lead + code) .. tail
end

local UNESCAPED = {
  ['"'] = '"', ["\\"] = "\\", ["/"] = "/", b = "\b", f = "\f", n = "\n", r = "\r", t = "\t",
}

local function code_unit(source, at)
  local digits = source:match("^\\u([0-9A-Fa-f][0-9A-Fa-f][0-9A-Fa-f][0-9A-Fa-f])", at)
  return digits and tonumber(digits, 16)
end

local function read_string(source, at)
  local parts = {}
  while true do
    local plain, stop = source:match("^([ !#-[^-\255%]]*)()", at)
    local mark = source:sub(stop, stop)
    if mark == '"' then return #parts == 0 and plain or concat(parts) .. plain, stop + 1 end
    if mark ~= "\\" then fail("the end of the text", stop) end
    local escaped = UNESCAPED[source:sub(stop + 1, stop + 1)]
    at = stop + 2
    if not escaped then
      local code = code_unit(source, stop) or fail("an escape", stop)
      local low = code >= 0xD800 and code < 0xDC00 and code_unit(source, stop + 6)
      at = stop + 6
      if low and low >= 0xDC00 and low < 0xE000 then
        code, at = 0x10000 + (code - 0xD800) * 1024 + low - 0xDC00, at + 6
      end
      escaped = utf8_of(code)
    end
    parts[#parts + 1] = plain .. escaped
  end
end

-- By its digits, since a double would round a small fraction away. 1.0 and 1e3 are ints.
local function read_number(source, start)
  local sign, whole, at = source:match("^(%-?)([0-9]+)()", start)
  if not whole or whole:find("^0.") then fail("a value", start) end
  local fraction, exponent = source:match("^%.([0-9]+)", at) or "", nil
  if fraction ~= "" then at = at + 1 + #fraction end
  exponent = source:match("^[eE]([-+]?[0-9]+)", at)
  if exponent then at = at + 1 + #exponent end
  local all = whole .. fraction
  local first = all:find("[1-9]")
  if not first then return 0, at end
  local zeros = all:reverse():find("[1-9]") - 1
  local digits = all:sub(first, #all - zeros)
  zeros = zeros - #fraction + (tonumber(exponent or "0") or math.huge)
  local number = zeros >= 0 and zeros <= 16 - #digits and tonumber(sign .. digits .. ("0"):rep(zeros))
  return json.is_int(number) and number or json.verbatim(source:sub(start, at - 1)), at
end

local WORDS = { ["true"] = true, ["false"] = false, null = json.null }

local function read_value(source, at, depth)
  at = skip(source, at)
  local mark = source:sub(at, at)
  if mark == '"' then return read_string(source, at + 1) end
  if mark ~= "[" and mark ~= "{" then
    local word = source:match("^[a-z]+", at)
    if WORDS[word] ~= nil then return WORDS[word], at + #word end
    return read_number(source, at)
  end
  if depth == MAX_DEPTH then fail("less nesting", at) end
  local is_array = mark == "["
  local value, closing = setmetatable({}, is_array and ARRAY or OBJECT), is_array and "]" or "}"
  at = skip(source, at + 1)
  if source:sub(at, at) == closing then return value, at + 1 end
  repeat
    local key = #value + 1
    if not is_array then
      key, at = read_string(source, source:match('^[ \t\r\n]*"()', at) or fail("a key", at))
      if value[key] ~= nil then errors.save("the key " .. text.quoted(key) .. " appears twice") end
      at = source:match("^[ \t\r\n]*:()", at) or fail("a colon", at)
    end
    value[key], at = read_value(source, at, depth + 1)
    mark, at = source:match("^[ \t\r\n]*(.?)()", at)
  until mark ~= ","
  if mark ~= closing then fail("a comma or " .. closing, at - #mark) end
  return value, at
end

-- Raises SaveError.
function json.decode(source)
  local value, at = read_value(source, source:match("^\239\187\191()") or 1, 0)
  if skip(source, at) <= #source then fail("the end", at) end
  return value
end

return json
