-- Exact arithmetic within ±(2^53 - 1), whether numbers are doubles or 64-bit integers.
-- `floor(a / b)` is exact there: the quotient is off by less than 1 / b.
local errors = require("errors")

local numbers = {}

local abs, floor, trap = math.abs, math.floor, errors.trap
local MAX_INT, MAX_EXPONENT = 9007199254740991, 10000

local function checked(n, at)
  if n > MAX_INT or n < -MAX_INT then trap("overflow", at) end
  return n
end
numbers.checked = checked

local function mul(a, b, at)
  -- Tried in doubles, since integers wrap around.
  checked((a + 0.0) * b, at)
  return a * b
end
numbers.mul = mul

function numbers.div(a, b, at)
  if b == 0 then trap("division_by_zero", at) end
  return floor(a / b)
end

local function mod(a, b, at)
  if b == 0 then trap("division_by_zero", at) end
  if (a < 0) == (b < 0) then return a % b end
  -- Lua 5.1 takes a - floor(a / b) * b, and with unlike signs that product may be rounded.
  local rest = -a % b
  return rest == 0 and 0 or b - rest
end
numbers.mod = mod

function numbers.ceil_div(a, b, at)
  if b == 0 then trap("division_by_zero", at) end
  return math.ceil(a / b)
end

function numbers.round_div(a, b, at)
  local rounds_up = 2 * abs(mod(a, b, at)) >= abs(b)
  return floor(a / b) + (rounds_up and 1 or 0)
end

function numbers.sign(n)
  return n > 0 and 1 or n < 0 and -1 or 0
end

function numbers.clamp(n, low, high)
  if n > high then n = high end
  return n < low and low or n
end

function numbers.isqrt(n, at)
  if n < 0 then trap("domain", at) end
  local root = floor(math.sqrt(n))
  return root * root > n and root - 1 or root
end

function numbers.pow(base, exponent, at)
  if exponent < 0 or exponent > MAX_EXPONENT then trap("domain", at) end
  if abs(base) <= 1 and exponent > 2 then exponent = 2 - exponent % 2 end
  local result = 1
  for _ = 1, exponent do
    result = mul(result, base, at)
  end
  return result
end

-- Adds a quotient and a remainder of division by d to another.
local function add_divided(quotient, rest, more, more_rest, d)
  if rest >= d - more_rest then return quotient + more + 1, rest - (d - more_rest) end
  return quotient + more, rest + more_rest
end

-- The quotient and remainder of (a * b + c) / d, of which none is negative. A quotient that is
-- above MAX_INT is not exact.
local function divided(a, b, c, d)
  if (a + 0.0) * b + c <= MAX_INT then return floor((a * b + c) / d), (a * b + c) % d end
  local quotient, rest, part, part_rest = floor(c / d), c % d, floor(a / d), a % d
  if (part + 0.0) * b > MAX_INT then return MAX_INT + 1, 0 end
  while b > 0 do
    if b % 2 == 1 then quotient, rest = add_divided(quotient, rest, part, part_rest, d) end
    part, part_rest = add_divided(part, part_rest, part, part_rest, d)
    b = floor(b / 2)
  end
  return quotient, rest
end

local function rounded_down(whole, has_fraction, is_negative, at)
  return checked(is_negative and -whole - (has_fraction and 1 or 0) or whole, at)
end

function numbers.scale(n, numerator, denominator, at)
  if denominator == 0 then trap("division_by_zero", at) end
  local whole, rest = divided(abs(n), abs(numerator), 0, abs(denominator))
  return rounded_down(whole, rest > 0, ((n < 0) ~= (numerator < 0)) ~= (denominator < 0), at)
end

-- The whole part of n * (a / d)^times, and whether there is more. The fraction is kept to so many
-- digits in base d. What is cut off is dropped, for a lower bound, or else counts as `up`.
local function compounded(n, a, d, times, places, up)
  local digits, has_fraction = {}, false
  for _ = 1, times do
    local carry = 0
    for place = #digits, 1, -1 do
      carry, digits[place + 1] = divided(digits[place], a, carry, d)
    end
    n, digits[1] = divided(n, a, carry, d)
    if n > MAX_INT then return MAX_INT + 1, false end
    has_fraction = has_fraction or digits[1] > 0
    if (digits[places + 1] or 0) > 0 then digits[places] = digits[places] + up end
    digits[places + 1] = nil
  end
  return n, has_fraction
end

function numbers.compound(n, numerator, denominator, times, at)
  if denominator == 0 then trap("division_by_zero", at) end
  if times < 0 or times > MAX_EXPONENT then trap("domain", at) end
  local size, a, d = abs(n), abs(numerator), abs(denominator)
  local is_negative = (n < 0) ~= (times % 2 == 1 and (numerator < 0) ~= (denominator < 0))
  local places = 4
  while true do
    local whole, has_fraction = compounded(size, a, d, times, places, 0)
    if places >= times or whole == compounded(size, a, d, times, places, 1) then
      return rounded_down(whole, has_fraction, is_negative, at)
    end
    places = places * 2
  end
end

function numbers.finite(x)
  if x - x ~= 0 then trap("domain", "") end
  return x
end

return numbers
