-- Plays the cases that `playspec record` wrote, with nothing but Lua:  lua test.lua cases.jsonl

package.path = arg[0]:gsub("[^/\\]*$", "") .. "?.lua;" .. package.path
local answer = require("protocol")
local json = require("json")

-- Legal actions may come in any order.
local function as_set(actions)
  local texts = {}
  for i, action in ipairs(actions) do
    texts[i] = json.encode(action)
  end
  table.sort(texts)
  return table.concat(texts, " ")
end

local function mismatch(what, expected, actual, text)
  expected, actual = text(expected), actual == nil and "nothing" or text(actual)
  return expected ~= actual and ("%s is %s, not %s"):format(what, actual, expected) or nil
end

local function first_mismatch(expect, reply)
  if reply.error then
    return reply.error
  end
  for i = 1, #(expect.trace or {}) do
    for _, list in ipairs({ "asked", "trace", "events", "legal" }) do
      local expected = expect[list] and expect[list][i]
      if expected and expected ~= json.null then
        local what = ("at step %d, %s"):format(i - 1, list)
        local text = list == "legal" and as_set or list == "trace" and tostring or json.encode
        local found = mismatch(what, expected, reply[list][i], text)
        if found then
          return found
        end
      end
    end
  end
  for _, member in ipairs({ "refused", "fault", "step", "digest" }) do
    local found = expect[member] and mismatch(member, expect[member], reply[member], tostring)
    if found then
      return found
    end
  end
end

local cases, failed = 0, 0
local file = assert(arg[1], "name the file of recorded cases")
for line in io.lines(file) do
  local case = json.decode(line)
  local problem = first_mismatch(case.expect, answer(case.request))
  cases = cases + 1
  if problem then
    failed = failed + 1
    print(("FAIL %s: %s"):format(case.name, problem))
  end
end
print(("%d of %d cases passed"):format(cases - failed, cases))
os.exit((failed == 0 and cases > 0) and 0 or 1)
