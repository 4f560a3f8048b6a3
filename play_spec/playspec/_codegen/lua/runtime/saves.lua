-- Writes saves and replays, and reads saves of any version.
local errors = require("errors")
local text = require("text")
local json = require("json")
local shapes = require("shapes")
local machine = require("machine")

local saves = {}

local mismatch, pointer, read_int = shapes.mismatch, shapes.pointer, shapes.read_int
local read_list, read_object = shapes.read_list, shapes.read_object
local SAVE_FORMAT, MAX_POSITION, MAX_QUESTIONS = "playspec-save/1", 2147483646, 1000
local REQUIRED = {
  "format", "spec", "version", "seed", "params", "state", "streams", "steps", "over", "won",
}
local KNOWN = { noted = true, winners = true, questions = true, overridden = true }
for _, key in ipairs(REQUIRED) do
  KNOWN[key] = true
end

local function header(m, format)
  local blueprint = m.blueprint
  return { format = format, spec = blueprint.id, version = blueprint.version, seed = m.seed, params = m.params }
end

function saves.replay(m, taken)
  local replay = header(m, "playspec-replay/1")
  replay.actions = json.array(taken)
  return replay
end

function saves.write(m)
  local blueprint, run, save = m.blueprint, m.run, header(m, SAVE_FORMAT)
  save.state, save.steps, save.over, save.won = m:written("state_json"), run.steps, run.over, run.won
  save.noted, save.streams = json.object({}), {}
  for name, noted in pairs(blueprint.noted) do
    save.noted[name] = shapes.write(blueprint, noted.shape, run[noted.slot])
  end
  for name in pairs(blueprint.streams) do
    save.streams[name] = m:stream(name).position
  end
  for _, name in ipairs(text.sorted_keys(blueprint.params)) do
    local param = blueprint.params[name]
    if param.follows_spec and m.params[name] ~= param.value then
      save.overridden = save.overridden or {}
      table.insert(save.overridden, name)
    end
  end
  if blueprint.questions then
    save.questions = blueprint.queue and m:written("questions_json") or json.array({})
  end
  if blueprint.players then save.winners = m:winners() end
  return json.encode(save)
end

local function check_header(blueprint, stored)
  if read_object(stored, "").format ~= SAVE_FORMAT then
    mismatch("/format", text.quoted(SAVE_FORMAT), stored.format)
  end
  for _, key in ipairs(REQUIRED) do
    if stored[key] == nil then errors.save("the key " .. text.quoted(key) .. " is missing") end
  end
  for _, key in ipairs(text.sorted_keys(stored)) do
    if not KNOWN[key] then errors.save("unknown key " .. text.quoted(key), pointer("", key)) end
  end
  if stored.spec ~= blueprint.id then
    mismatch("/spec", "this game, " .. text.quoted(blueprint.id), stored.spec)
  end
end

local function pending_migrations(blueprint, version)
  if version > blueprint.version then
    local message = "version %.0f is newer than the spec, which is version %.0f"
    errors.save(message:format(version, blueprint.version), "/version")
  end
  local pending = {}
  for _, migration in ipairs(blueprint.migrations) do
    if migration.to == version + 1 then pending[#pending + 1], version = migration, migration.to end
  end
  if version < blueprint.version then
    errors.save("the spec has no migration to version " .. text.int_text(version + 1), "/version")
  end
  return pending
end

local function renamed(entries, migrations)
  for _, migration in ipairs(migrations) do
    entries = shapes.moved(entries, function(name) return migration.rename[name] end)
  end
  return entries
end

local function or_else(value, absent)
  if value == nil then return absent end
  return value
end

local function kept_params(blueprint, stored, pending)
  local overridden, kept = {}, {}
  for _, name in ipairs(read_list(or_else(stored.overridden, {}), "/overridden")) do
    if type(name) ~= "string" then mismatch("/overridden", "a list of names", name) end
    overridden[name] = true
  end
  overridden = renamed(overridden, pending)
  for name, value in pairs(renamed(read_object(stored.params, "/params"), pending)) do
    local param = blueprint.params[name]
    if param and (overridden[name] or not param.follows_spec) then kept[name] = value end
  end
  return kept
end

local function read_positions(saved, pending)
  if read_object(saved, "/streams").main == nil then
    errors.save('the stream "main" is missing', "/streams")
  end
  local positions = {}
  for _, name in ipairs(text.sorted_keys(saved)) do
    positions[name] = read_int(saved[name], pointer("/streams", name), 1, MAX_POSITION)
  end
  return renamed(positions, pending)
end

local function read_winners(m, stored)
  local winners = {}
  for i, seat in ipairs(read_list(or_else(stored.winners, { stored.won and 0 or nil }), "/winners")) do
    winners[i] = read_int(seat, "/winners/" .. (i - 1), 0, m.seats - 1)
    if i > 1 and seat <= winners[i - 1] then
      errors.save("the winners must be seats in rising order", "/winners")
    end
  end
  if #winners > 0 and not stored.over then
    errors.save("a run that is not over has no winners", "/winners")
  end
  if (winners[1] == 0) ~= stored.won then
    errors.save('"won" must say whether seat 0 is among the winners', "/winners")
  end
  return winners
end

local function read_question(reading, saved, at)
  local m = reading.machine
  if table.concat(text.sorted_keys(read_object(saved, at)), "/") ~= "name/seat/with" then
    errors.save('a question has the keys "name", "seat" and "with"', at)
  end
  local takes = (m.blueprint.questions or {})[saved.name]
  if not takes then mismatch(at .. "/name", "one of the spec's questions", saved.name) end
  local question = { saved.name, read_int(saved.seat, at .. "/seat", 0, m.seats - 1) }
  if #text.sorted_keys(read_object(saved.with, at .. "/with")) ~= #takes then
    errors.save(saved.name .. " is asked with " .. #takes .. " values", at .. "/with")
  end
  for i, it in ipairs(takes) do
    question[i + 2] = shapes.read(reading, it.shape, saved.with[it.name], at .. "/with/" .. it.name)
  end
  return question
end

local function read_questions(reading, stored)
  local saved, questions = read_list(or_else(stored.questions, {}), "/questions"), {}
  if #saved > MAX_QUESTIONS then errors.save("at most 1,000 questions can wait", "/questions") end
  if #saved > 0 and stored.over then
    errors.save("no question waits in a run that is over", "/questions")
  end
  for i = 1, #saved do
    questions[i] = read_question(reading, saved[i], "/questions/" .. (i - 1))
  end
  return questions
end

local function is_gone(blueprint, pending, name)
  for _, migration in ipairs(pending) do
    if migration.old[name] then return true end
  end
  local retired = blueprint.retired
  return retired[name] or retired["state." .. name] or retired["resources." .. name]
end

-- Carries a save's fields through the pending migrations, reading each only when it is needed.
local function lift(m, stored, pending)
  local blueprint, run = m.blueprint, m.run
  local old = { machine = m, migrations = pending, retired = blueprint.retired }
  local current = { machine = m, migrations = {}, retired = {} }
  local over = shapes.read(current, "bool", stored.over, "/over")
  local won = shapes.read(current, "bool", stored.won, "/won")
  if won and not over then errors.save("a run that is not over cannot be won", "/won") end
  local steps, fields = read_int(stored.steps, "/steps", 0), {}
  for name, value in pairs(read_object(stored.state, "/state")) do
    fields[name] = { value = value, at = pointer("/state", name), reading = old }
  end

  -- Reads these fields into the run; the rest take their start values.
  local function load(names, olds)
    m:call(blueprint.entries.reset)
    run.over, run.won, run.steps = over, won, steps
    for _, name in ipairs(names) do
      local saved, variable = fields[name], olds[name] or blueprint.state[name]
      if saved then run[variable.slot] = shapes.read(saved.reading, variable.shape, saved.value, saved.at) end
    end
    if blueprint.players then run[blueprint.players.winners] = read_winners(m, stored) end
    local questions = read_questions(old, stored)
    if blueprint.queue then run[blueprint.queue] = questions end
  end

  for _, migration in ipairs(pending) do
    fields = renamed(fields, { migration })
    if migration.block then
      for _, variable in pairs(migration.old) do
        run[variable.slot] = nil
      end
      load(migration.reads, migration.old)
      for _, name in ipairs(text.sorted_keys(migration.old)) do
        local variable = migration.old[name]
        if run[variable.slot] == nil then run[variable.slot] = m:call(variable.start) end
      end
      m:call(migration.block)
      for _, name in ipairs(migration.writes) do
        local variable = migration.old[name] or blueprint.state[name]
        local value = shapes.write(blueprint, variable.shape, run[variable.slot])
        fields[name] = { value = value, at = "/state/" .. name, reading = current }
      end
    end
  end
  for _, name in ipairs(text.sorted_keys(fields)) do
    if not blueprint.state[name] and not is_gone(blueprint, pending, name) then
      errors.save("the spec has no state " .. text.quoted(name), fields[name].at)
    end
  end
  load(text.sorted_keys(blueprint.state), {})
  if blueprint.players then m:call(blueprint.entries.check_seats) end
  m:call(blueprint.entries.note)
end

local function restore(blueprint, stored, dealer)
  check_header(blueprint, stored)
  local pending = pending_migrations(blueprint, read_int(stored.version, "/version", 1))
  local seed = read_int(stored.seed, "/seed", 0)
  local m = machine.bind(blueprint, kept_params(blueprint, stored, pending))
  m:reseed(seed, read_positions(stored.streams, pending), dealer)
  lift(m, stored, pending)
  local saved = read_object(or_else(stored.noted, {}), "/noted")
  local reading = { machine = m, migrations = {}, retired = blueprint.retired }
  for name, noted in pairs(blueprint.noted) do
    if #pending == 0 and saved[name] ~= nil then
      m.run[noted.slot] = shapes.read(reading, noted.shape, saved[name], "/noted/" .. name)
    end
  end
  m:call(blueprint.entries.check, #pending > 0)
  return m
end

-- A machine that stands where the save does, lifted to the spec's version. Raises SaveError.
function saves.read(blueprint, save, dealer)
  local ok, result = pcall(restore, blueprint, type(save) == "string" and json.decode(save) or save, dealer)
  if ok then return result end
  if errors.is(result, "SettingError") then errors.save(result.message, result.at) end
  if errors.is(result, "Fault") or errors.is(result, "GaveUp") then
    errors.save("the save does not fit the spec: " .. result.message)
  end
  error(result, 0)
end

-- The port protocol's `given`. Unlike a save, it may break a bound.
function saves.take_given(m, given)
  local stored = json.decode(saves.write(m))
  for key, value in pairs(read_object(given, "/given")) do
    stored[key] = value
  end
  lift(m, stored, {})
end

return saves
