-- A log: a replay that also says what came of it, and may begin at a save.
local errors = require("errors")
local json = require("json")
local machine = require("machine")
local saves = require("saves")

local logs = {}

local MAX_TRACE_BYTES = 4000000

local function digest_or_null(m)
  local digest, fault = m:glimpse()
  return fault and json.null or digest
end

-- The trace is played again, so a game that is never logged pays nothing for it.
function logs.write(m, start, taken, ended_by)
  local log, twin = saves.replay(m, taken), (start or m):clone()
  if start then log.from = json.verbatim(saves.write(start)) else twin:start(m.seed) end
  if errors.is(ended_by, "GaveUp") then return json.encode(log) end
  local trace, bytes = { digest_or_null(twin) }, 0
  local ok, result = pcall(function()
    for _, action in ipairs(taken) do
      twin:allows(action) -- A guard may be what faulted.
      twin:act(action)
      if bytes <= MAX_TRACE_BYTES then
        trace[#trace + 1] = digest_or_null(twin)
        bytes = bytes + #trace[#trace]
      end
    end
    -- A policy's fault is no result of the actions, and is left out.
    return twin.run.over and twin:digest() or digest_or_null(twin)
  end)
  if not ok and not errors.is(result, "Fault") then error(result, 0) end
  if result ~= json.null then log.digest = ok and result or machine.fault_digest(result) end
  if bytes <= MAX_TRACE_BYTES then log.trace = trace end
  return json.encode(log)
end

return logs
