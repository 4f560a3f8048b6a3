-- Text is UTF-8. Nothing here depends on the locale, as `<`, `%a` and a decimal point would.
local errors = require("errors")

local text = {}

local byte, floor, format, gsub = string.byte, math.floor, string.format, string.gsub
local MAX_LENGTH = 100000

local SMALL = {}
for n = 0, 255 do
  SMALL[n + 1] = format("%d", n)
end

-- Lua 5.1 writes large numbers with an exponent, and its %d may have 32 bits.
function text.int_text(n)
  if n >= 0 and n < #SMALL then return SMALL[n + 1] end
  return format(n > -2147483648 and n < 2147483648 and "%d" or "%.0f", n)
end

function text.length(s)
  local _, count = gsub(s, "[^\128-\191]", "")
  return count
end

function text.fitted_text(s, at)
  if #s > MAX_LENGTH and text.length(s) > MAX_LENGTH then errors.trap("limit", at) end
  return s
end

function text.join(texts, separator, at)
  -- Sized first, since the result could fill the memory.
  local bytes = #separator * (#texts - 1)
  for i = 1, #texts do
    bytes = bytes + #texts[i]
  end
  if bytes > 4 * MAX_LENGTH then errors.trap("limit", at) end
  return text.fitted_text(table.concat(texts, separator), at)
end

local ESCAPES = {
  ['"'] = '\\"', ["\\"] = "\\\\", ["\b"] = "\\b", ["\f"] = "\\f", ["\n"] = "\\n", ["\r"] = "\\r",
  ["\t"] = "\\t",
}
for code = 0, 31 do
  ESCAPES[string.char(code)] = ESCAPES[string.char(code)] or format("\\u%04x", code)
end

function text.quoted(s)
  -- Named by what is left alone, since Lua 5.1 ends a pattern at a zero byte.
  return '"' .. gsub(s, "[^ !#-[^-\255%]]", ESCAPES) .. '"'
end

local function before(a, b)
  for i = 1, math.min(#a, #b) do
    local x, y = byte(a, i), byte(b, i)
    if x ~= y then return x < y end
  end
  return #a < #b
end

function text.sorted_keys(entries)
  local keys = {}
  for key in pairs(entries) do
    keys[#keys + 1] = key
  end
  table.sort(keys, before)
  return keys
end

local SEQUENCES = {
  "^[\194-\223][\128-\191]()",
  "^\224[\160-\191][\128-\191]()",
  "^[\225-\236\238\239][\128-\191][\128-\191]()",
  "^\237[\128-\159][\128-\191]()",
  "^\240[\144-\191][\128-\191][\128-\191]()",
  "^[\241-\243][\128-\191][\128-\191][\128-\191]()",
  "^\244[\128-\143][\128-\191][\128-\191]()",
}

function text.is_well_formed(s)
  local start = s:find("[\128-\255]")
  while start do
    local after
    for i = 1, #SEQUENCES do
      after = after or s:match(SEQUENCES[i], start)
    end
    if not after then return false end
    start = s:find("[\128-\255]", after)
  end
  return true
end

-- A perceived value in text: to two decimals, and written as JavaScript would.
function text.shown_real(x)
  local hundredths = x * 100 + 0.5
  if hundredths - hundredths ~= 0 then return "?" end
  local rounded = floor(hundredths) / 100
  if rounded == 0 then return "0" end
  local size, shortest = math.abs(rounded), nil
  for decimals = 0, 16 do
    shortest = format("%." .. decimals .. "e", size)
    if tonumber(shortest) == size then break end
  end
  local mantissa, exponent = shortest:match("^(.*)e(.*)$")
  local digits, whole = gsub(mantissa, "[^0-9]", ""), tonumber(exponent) + 1
  local written
  if whole > 21 then
    written = digits:sub(1, 1) .. (#digits > 1 and "." or "") .. digits:sub(2) .. "e" .. exponent
  elseif whole >= #digits then
    written = digits .. ("0"):rep(whole - #digits)
  elseif whole > 0 then
    written = digits:sub(1, whole) .. "." .. digits:sub(whole + 1)
  else
    written = "0." .. ("0"):rep(-whole) .. digits
  end
  return (rounded < 0 and "-" or "") .. written
end

return text
