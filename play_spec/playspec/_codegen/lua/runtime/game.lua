-- One run of a game, for the program that hosts it.
local errors = require("errors")
local text = require("text")
local json = require("json")
local lists = require("lists")
local watch = require("watch")
local settings = require("settings")
local actions = require("actions")
local machine = require("machine")
local saves = require("saves")
local showing = require("showing")
local logs = require("logs")

local game = {}

local NOT_POSSIBLE, MAX_STEPS = "That is not possible now.", 10000
local methods, getters, Game = {}, {}, {}

function Game.__index(self, key)
  local getter = getters[key]
  if getter then return getter(self, self._machine) end
  return methods[key]
end

function Game.__newindex(self, key, value)
  if getters[key] then error("a game's " .. key .. " can only be read", 2) end
  rawset(self, key, value)
end

local function game_of(m, taken, start, ended_by)
  return setmetatable({ _machine = m, _taken = taken, _start = start, _ended_by = ended_by }, Game)
end

function getters.seed(_, m) return m.seed end
function getters.steps(_, m) return m.run.steps end
function getters.over(_, m) return m.run.over end
function getters.won(_, m) return m.run.won end
function getters.seats(_, m) return m.seats end
function getters.winners(_, m) return m:winners() end
function getters.state(_, m) return showing.state(m) end
function getters.params(_, m) return settings.params(m.blueprint, m.params) end

function getters.fault(self)
  return errors.is(self._ended_by, "Fault") and self._ended_by or nil
end

function getters.mover(self, m)
  return not (self._ended_by or m.run.over) and m:mover() or nil
end

function getters.question(self, m)
  return not self._ended_by and showing.question(m) or nil
end

local function checked_options(options, known, example)
  if type(options) ~= "table" then errors.setting("the options are a table, such as " .. example) end
  for key in pairs(options) do
    if not known[key] then settings.unknown("option", key, known) end
  end
  return options
end

local function checked_seat(self, seat)
  if seat == nil then return self.mover or 0 end
  if not json.is_int(seat) or seat < 0 or seat >= self.seats then
    errors.setting("a seat is an integer from 0 to " .. text.int_text(self.seats - 1))
  end
  return math.floor(seat)
end

local function action_of(m, action, ...)
  if type(action) == "string" and select("#", ...) == 0 then action = actions.read(m.blueprint, action) end
  return actions.copy(lists.concat(type(action) == "table" and action or { action }, { ... }))
end

local function refusal(self, action)
  local m = self._machine
  local values = not (self._ended_by or m.run.over) and actions.arguments(m.blueprint, action)
  if not values then return NOT_POSSIBLE end
  if m:apply(m.blueprint.guards[action[1]], values) then return nil end
  return m:shown(m.blueprint.refusals[action[1]], values) or NOT_POSSIBLE
end

local function is_ending(problem)
  return errors.is(problem, "Fault") or errors.is(problem, "GaveUp")
end

function methods:clone()
  return game_of(self._machine:clone(), lists.copy(self._taken), self._start, self._ended_by)
end

function methods:legal()
  local legal = self._ended_by and {} or self._machine:legal()
  for i = 1, #legal do
    legal[i] = actions.copy(legal[i])
  end
  return legal
end

function methods:refusal(...)
  local ok, action = pcall(action_of, self._machine, ...)
  if not ok then return NOT_POSSIBLE end
  return refusal(self, action)
end

local function take(self, action)
  local reason = refusal(self, action)
  if reason then errors.illegal(actions.write(self._machine.blueprint, action), reason) end
  self._machine:act(action)
end

function methods:act(...)
  local m = self._machine
  local action, actor, events = action_of(m, ...), m:mover(), {}
  local ok, problem = pcall(take, self, action)
  if ok or is_ending(problem) then lists.push(self._taken, action) end
  if not ok then
    if is_ending(problem) then self._ended_by = problem end
    error(problem, 0)
  end
  for i, emitted in ipairs(m.run.events) do
    events[i] = showing.event(m, emitted, actor)
  end
  return events
end

function methods:choose(policy)
  local m = self._machine
  local choose = m:policy(policy or "default")
  if self._ended_by or m.run.over then errors.illegal("choose", NOT_POSSIBLE) end
  return actions.copy(m:call(choose))
end

local function play_out(run, entries, choose, taken, max_steps)
  local act, count = entries.act, #taken
  while not run.over and run.steps < max_steps do
    watch.begin()
    local action = choose(run)
    count = count + 1
    taken[count] = action
    act(run, action)
  end
  return entries.digest(run)
end

local PLAY_OPTIONS = { policy = true, seats = true, max_steps = true }

function methods:play(policy, max_steps)
  if type(policy) == "table" then
    local options = checked_options(policy, PLAY_OPTIONS)
    if options.seats and (options.policy or type(options.seats) ~= "table") then
      errors.setting("give either one policy, or a list of them as seats")
    end
    policy, max_steps = options.seats or options.policy, options.max_steps
  end
  if not json.is_int(max_steps or MAX_STEPS) then errors.setting("max_steps is an integer") end
  local m = self._machine
  local choose = m:policy(policy or "default")
  if self._ended_by then error(self._ended_by, 0) end
  local ok, result = pcall(m.call, m, play_out, m.blueprint.entries, choose, self._taken, max_steps or MAX_STEPS)
  if ok then return result end
  if is_ending(result) then self._ended_by = result end
  error(result, 0)
end

function methods:digest()
  if self.fault then return machine.fault_digest(self.fault) end
  if self._ended_by then error(self._ended_by, 0) end
  local digest, fault = self._machine:glimpse()
  if fault and self.over then self._ended_by = fault end
  return digest
end

function methods:metrics()
  local m = self._machine
  local values = m:as_seat(m:mover(), m.call, m.blueprint.entries.metrics)
  for name, value in pairs(values) do
    if value == 0 then values[name] = 0 end -- It may be -0.
  end
  return values
end

function methods:scores()
  local m = self._machine
  local score, scores = m.blueprint.entries.score, {}
  for seat = 0, m.seats - 1 do
    scores[seat + 1] = score and m:as_seat(seat, m.call, score) + 0 or m.run.won and 1 or 0
  end
  return scores
end

function methods:observe(seat)
  return showing.observation(self._machine, checked_seat(self, seat))
end

function methods:perceived(seat)
  return showing.perceived(self._machine, checked_seat(self, seat))
end

local function rows_of(m, name)
  return m.blueprint.tables[name] or settings.unknown("table", name, m.blueprint.tables)
end

function methods:rows(name)
  local rows, found = rows_of(self._machine, name), {}
  for position = 1, #rows.ids do
    found[position] = showing.row(self._machine, rows, position)
  end
  return found
end

function methods:row(name, id)
  local rows = rows_of(self._machine, name)
  return showing.row(self._machine, rows, rows.rows[id] or settings.unknown(name, id, rows.rows))
end

function methods:save()
  if self._ended_by then
    errors.save("a run that has broken off cannot be saved: " .. self._ended_by.message)
  end
  return saves.write(self._machine)
end

function methods:replay()
  if self._start then errors.save("a restored game does not know its earlier actions") end
  return json.encode(saves.replay(self._machine, self._taken))
end

function methods:log()
  return logs.write(self._machine, self._start, self._taken, self._ended_by)
end

local NEW_OPTIONS, NO_OPTIONS = { seed = true, params = true, preset = true }, {}

-- The module's value.
function game.class(blueprint)
  local class = { id = blueprint.id, version = blueprint.version }

  function class.new(options)
    if options == class then errors.setting("write Game.new(...), with a dot") end
    options = options == nil and NO_OPTIONS or checked_options(options, NEW_OPTIONS, "{ seed = 7 }")
    local m = machine.bind(blueprint, options.params, options.preset)
    m:start(settings.seed(blueprint, options.seed))
    return game_of(m, lists.roomy(), false, false)
  end

  function class.restore(save)
    if save == class then errors.setting("write Game.restore(...), with a dot") end
    local m = saves.read(blueprint, save)
    return game_of(m, {}, m:clone(), false)
  end

  return class
end

return game
