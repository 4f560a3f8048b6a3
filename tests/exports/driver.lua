-- Answers the requests of support/exports.py on an exported module, through its Game.
package.path = arg[1] .. "/?.lua"
local json, text = require("json"), require("text")
local array, object, null = json.array, json.object, json.null
local Game

setmetatable(_G, {
  __index = function(_, name) error("read the global " .. name, 2) end,
  __newindex = function(_, name) error("set the global " .. name, 2) end,
})

local function or_null(value)
  if value == nil then return null end
  return value
end

-- A table has no nil, so the names say which values are absent.
local function filled(values, names)
  for name in pairs(names) do
    values[name] = or_null(values[name])
  end
  return object(values)
end

local function perceived_of(game)
  local values, list = game:perceived(), {}
  for i, name in ipairs(text.sorted_keys(game._machine.blueprint.perceived)) do
    list[i] = values[name] and json.verbatim(("%.17e"):format(values[name])) or null
  end
  return #list > 0 and list or nil
end

local function frame_of(game, action, events)
  local full = json.decode(game:save())
  for _, key in ipairs({ "format", "spec", "version", "seed", "params", "noted", "overridden" }) do
    full[key] = nil
  end
  full.streams.policy = nil
  local digest = game:clone():digest()
  return { action = action, events = events, full = full, digest = digest, perceived = perceived_of(game) }
end

local function trace(request)
  local reply, game = { frames = {}, actions = {}, save = null }, nil
  local save_at = {}
  for _, step in ipairs(request.save_at or {}) do
    save_at[step] = true
  end
  local function completed(action)
    table.insert(reply.frames, frame_of(game, action, game._machine:written("events_json")))
    if save_at[game.steps] then game = Game.restore(game:save()) end
  end
  local ok, problem = pcall(function()
    game = request.save and Game.restore(request.save) or Game.new({ seed = request.seed, params = request.params })
    completed(null)
    while game.steps < (request.max_steps or 10000) do
      local action = request.actions and request.actions[#reply.actions + 1]
      if not request.actions and not game.over then
        action = game:choose(request.seats or request.policy)
      end
      if not action then break end
      table.insert(reply.actions, action)
      if game:refusal(action) then
        reply.refused = game.steps + 1
        break
      end
      game:act(action)
      completed(action)
    end
    reply.digest = reply.refused and game:clone():digest() or game._machine:digest()
  end)
  if ok then
    reply["end"] = reply.refused and "refused" or game.over and "over" or "unfinished"
    reply.steps, reply.save = game.steps, game:save()
  elseif problem.kind == "Fault" then
    reply["end"], reply.steps = "fault", problem.step
    reply.digest = json.encode({ at = problem.at, fault = problem.code, step = problem.step })
  else
    error(problem, 0)
  end
  return reply
end

local function inspect(request)
  local game, events = Game.new({ seed = request.seed, params = request.params }), {}
  for _, action in ipairs(request.actions or {}) do
    events = game:act(action)
  end
  local blueprint, seat = game._machine.blueprint, request.seat or game.mover or 0
  local is_offered = not blueprint.players or seat == game.mover
  local reply = { legal = is_offered and game:legal() or {}, feedback = {}, refusals = {} }
  for _, event in ipairs(events) do
    for _, it in ipairs(event.seen_by) do
      local row = { or_null(event.texts[seat + 1]), event.tone, or_null(event.sizes[seat + 1]) }
      if it == seat then table.insert(reply.feedback, row) end
    end
  end
  for i, action in ipairs(request.refusals or {}) do
    reply.refusals[i] = or_null(not is_offered and "That is not possible now." or game:refusal(action))
  end
  reply.metrics = object(game:metrics())
  if blueprint.players or blueprint.questions then
    reply.question = game.question and filled(game.question, { text = true }) or null
    reply.mover, reply.scores = or_null(game.mover), game:scores()
    reply.observed = filled(game:observe(seat), blueprint.derived)
  end
  return reply
end

local function load(request)
  Game = dofile(request.file)
  return { ok = true }
end

local COMMANDS = { load = load, trace = trace, inspect = inspect }
for line in io.lines() do
  local request = json.decode(line)
  local ok, reply = pcall(COMMANDS[request.cmd], request)
  -- Lua's own errors are the export's bugs, and no refusal of a save or a param.
  if not ok and type(reply) ~= "table" then error(reply, 0) end
  io.stdout:write(json.encode(ok and reply or { error = tostring(reply) }), "\n")
  io.stdout:flush()
end
