-- Gives up on a step that would hang the host or fill its memory.
local errors = require("errors")

local watch = {}

local STEP_SECONDS, STEP_KILOBYTES, BETWEEN_LOOKS = 22, 860 * 1024, 1024
local clock = os and os.clock or function() return 0 end
local left, began, memory = BETWEEN_LOOKS, false, 0

function watch.begin()
  left, began = BETWEEN_LOOKS, false
end

local function look(at)
  left = BETWEEN_LOOKS
  if not began then began, memory = clock(), collectgarbage("count") end
  if clock() - began > STEP_SECONDS then
    errors.gave_up(at, "the step is still running after " .. STEP_SECONDS .. " s")
  end
  if collectgarbage("count") - memory > STEP_KILOBYTES then
    collectgarbage()
    if collectgarbage("count") - memory > STEP_KILOBYTES / 2 then
      errors.gave_up(at, "the step needs too much memory")
    end
  end
end

-- The rules call this wherever they could be slow. Most steps end before the first look.
function watch.tick(weight, at)
  left = left - weight
  if left < 0 then look(at or "") end
end

function watch.ticked(value, at)
  watch.tick(16, at)
  return value
end

-- What is only shown never faults a run: it is the fallback instead.
function watch.attempt(fallback, compute, ...)
  local ok, result = pcall(compute, ...)
  if ok then return result end
  if errors.is(result, "Trap") then return fallback end
  error(result, 0)
end

return watch
