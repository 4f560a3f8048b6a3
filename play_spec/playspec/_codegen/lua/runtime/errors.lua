-- What can go wrong in a run. An error is a table whose `kind` says which.
local errors = {}

local Error = {}

function Error.__tostring(self)
  return self.message
end

local function raise(kind, message, fields)
  fields.kind, fields.message = kind, message
  error(setmetatable(fields, Error), 0)
end

function errors.is(value, kind)
  return getmetatable(value) == Error and (kind == nil or value.kind == kind)
end

-- A fault on its way out of the rules, which do not know the step.
function errors.trap(code, at)
  raise("Trap", code, { code = code, at = at })
end

function errors.fault(code, at, step)
  local message = string.format("%s fault at %s in step %.0f", code, at, step)
  raise("Fault", message, { code = code, at = at, step = step })
end

function errors.gave_up(at, reason)
  raise("GaveUp", (at == "" and "gave up: " or "gave up at " .. at .. ": ") .. reason, { at = at })
end

function errors.illegal(action, reason)
  raise("IllegalAction", action .. ": " .. reason, { reason = reason })
end

function errors.save(message, at)
  at = at or ""
  raise("SaveError", at == "" and message or message .. " (at " .. at .. ")", { at = at })
end

function errors.setting(message, at)
  raise("SettingError", message, { at = at or "" })
end

function errors.bad_draw(message)
  raise("BadDraw", message, {})
end

return errors
