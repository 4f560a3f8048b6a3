-- Answers the port protocol, so that `playspec check --host` can test an exported game.
local errors = require("errors")
local json = require("json")
local settings = require("settings")
local machine = require("machine")
local saves = require("saves")

local port = {}

local ABILITIES = { "refuse", "legal", "events", "save", "given", "draws", "params" }

local function within(result, low, high)
  return json.is_int(result) and result >= low and result <= high
end

local CAN_GIVE = { roll = within }

function CAN_GIVE.pick(result, count)
  return within(result, 0, count - 1)
end

function CAN_GIVE.chance(result, numerator, denominator)
  return within(result, numerator >= denominator and 1 or 0, numerator > 0 and 1 or 0)
end

function CAN_GIVE.weighted(result, weights)
  return within(result, 0, #weights - 1) and weights[result + 1] > 0
end

function CAN_GIVE.shuffle(result, count)
  if not json.is_array(result) or #result ~= count then return false end
  local seen = {}
  for _, place in ipairs(result) do
    if not within(place, 0, count - 1) or seen[place] then return false end
    seen[place] = true
  end
  return true
end

-- Notes each draw in `heard.asked`, and gives the results that were handed over, if any were.
local function dealer_of(handed, heard)
  local used = {}
  return function(drawn, name, method, ...)
    local draw = { name, method, ... }
    table.insert(heard.asked, draw)
    if not handed then return drawn end
    used[name] = (used[name] or 0) + 1
    local result = json.is_array(handed[name]) and handed[name][used[name]]
    if not result then errors.bad_draw("there is no result left for the draw " .. json.encode(draw)) end
    if not CAN_GIVE[method](result, ...) then
      errors.bad_draw("the draw " .. json.encode(draw) .. " cannot give " .. json.encode(result))
    end
    return result
  end
end

local function legal_or_null(m)
  local ok, result = pcall(m.legal, m)
  if not ok and not errors.is(result, "Fault") then error(result, 0) end
  return ok and result or json.null
end

local function run(blueprint, request)
  local m, seed = machine.bind(blueprint, request.params), settings.seed(blueprint, request.seed)
  local heard, step, steps_given = { asked = {} }, 0, 0
  local dealer = dealer_of(json.is_object(request.draws) and request.draws, heard)
  local reply = { asked = {} }
  for _, name in ipairs({ "trace", "legal", "events" }) do
    reply[name] = request[name] == true and {} or nil
  end

  local function note_step()
    table.insert(reply.asked, heard.asked)
    heard.asked = {}
    if reply.legal then table.insert(reply.legal, legal_or_null(m)) end
    if reply.events then table.insert(reply.events, m:written("events_json")) end
    if reply.trace then table.insert(reply.trace, (m:glimpse())) end
  end

  local ok, problem = pcall(function()
    m:start(seed, dealer)
    if request.given then
      saves.take_given(m, request.given)
      steps_given = m.run.steps
    end
    note_step()
    for _, action in ipairs(request.actions) do
      if action == "reload" then
        m = saves.read(blueprint, saves.write(m), dealer)
      else
        step = step + 1
        if not (json.is_array(action) and m:allows(action)) then
          reply.refused = step
          return
        end
        m:act(action)
        note_step()
      end
    end
    reply.digest = m:digest()
  end)
  if errors.is(problem, "Fault") then
    reply.fault, reply.step, reply.at = problem.code, problem.step - steps_given, problem.at
  elseif not ok then
    if errors.is(problem, "BadDraw") then table.insert(reply.asked, heard.asked) end
    reply.error, reply.step = tostring(problem), step
  end
  return reply
end

local function answer(blueprint, request)
  for key, value in pairs(request) do
    if value == json.null then request[key] = nil end
  end
  if request.cmd == "hello" then
    return { protocol = 1, name = blueprint.id .. "-lua", can = ABILITIES }
  elseif request.cmd == "load" and json.is_object(request.spec) then
    if request.spec.id == blueprint.id then return { ok = true } end
    return { skip = "this module plays only " .. blueprint.id }
  elseif request.cmd == "run" and json.is_array(request.actions) then
    return run(blueprint, request)
  end
  return { error = "the request does not follow the protocol" }
end

-- One line of JSON for another.
function port.reply(blueprint, line)
  local is_json, request = pcall(json.decode, line)
  if not (is_json and json.is_object(request)) then
    return json.encode({ error = "a request is a JSON object on one line" })
  end
  local ok, reply = pcall(answer, blueprint, request)
  if not ok then reply = { error = tostring(reply) } end
  reply.id = request.id
  return json.encode(reply)
end

-- Answers each line of stdin with a line on stdout, until the input ends.
function port.serve(blueprint)
  for line in io.lines() do
    if line:find("[^ \t\r]") then
      io.stdout:write(port.reply(blueprint, line), "\n")
      io.stdout:flush()
    end
  end
end

-- Whether Lua was started on this file, and so not on one that loads it.
function port.is_program()
  local words, debug = rawget(_G, "arg"), rawget(_G, "debug")
  if type(words) ~= "table" or not (debug and debug.getinfo) then return false end
  return debug.getinfo(1, "S").source == "@" .. tostring(words[0])
end

return port
