-- Drives the rules, and turns what escapes from them into faults. A machine holds one run, whose
-- variables are in `run` in the slots that the blueprint names.
local errors = require("errors")
local text = require("text")
local json = require("json")
local lists = require("lists")
local streams = require("streams")
local watch = require("watch")
local settings = require("settings")
local actions = require("actions")

local machine = {}
machine.__index = machine

local unpack = table.unpack or unpack
local NO_POSITIONS = {}
local MAX_SEATS, MAX_ARGUMENTS = 16, 24

local function explain(run, problem)
  if errors.is(problem, "Trap") then errors.fault(problem.code, problem.at or "", run.steps) end
  if type(problem) == "string" and (problem:find("not enough memory") or problem:find("stack overflow")) then
    errors.gave_up("", "the step needs too much memory")
  end
  error(problem, 0)
end

-- Runs a function of the rules. Raises Fault or GaveUp.
function machine:call(compute, ...)
  watch.begin()
  local ok, result = pcall(compute, self.run, ...)
  if not ok then explain(self.run, result) end
  return result
end

-- The same with the arguments in a list, which is how a function takes them if they are many.
function machine:apply(compute, values)
  if #values > MAX_ARGUMENTS then return self:call(compute, values) end
  return self:call(compute, unpack(values))
end

-- Something for players' eyes only, or nil where it is absent or faults.
function machine:shown(compute, values)
  if not compute then return nil end
  local ok, result = pcall(self.apply, self, compute, values or {})
  if ok then return result end
  if errors.is(result, "Fault") then return nil end
  error(result, 0)
end

local function like(self, run)
  local twin = {
    blueprint = self.blueprint, params = self.params, seats = self.seats, seed = self.seed or 0,
    run = run,
  }
  return setmetatable(twin, machine)
end

local function prepare(self)
  local blueprint = self.blueprint
  for _, declare in ipairs(blueprint.declarations) do
    self:call(declare, self.params)
  end
  self:call(blueprint.entries.prepare)
  self:call(blueprint.entries.reset)
  self.seats = blueprint.players and self.run.fixed[blueprint.players.seats] or 1
  if self.seats < 1 or self.seats > MAX_SEATS then
    local found = text.int_text(self.seats)
    errors.setting("the number of seats must be from 1 to 16, not " .. found, "/players/count")
  end
end

-- A machine that is yet to start. The last params' constants are kept, and shared between runs.
function machine.bind(blueprint, params, preset)
  local is_plain = params == nil and preset == nil
  local bound = blueprint.bound
  if not (is_plain and bound and bound.is_plain) then
    local values = settings.params(blueprint, params, preset)
    for name, value in pairs(values) do
      if bound and bound.params[name] ~= value then bound = nil end
    end
    if not bound then
      bound = setmetatable({ blueprint = blueprint, params = values, run = blueprint.new_run({}) }, machine)
      local ok, problem = pcall(prepare, bound)
      if errors.is(problem, "Fault") then
        errors.setting("these params give the fault " .. problem.code .. " at " .. problem.at, problem.at)
      end
      if not ok then error(problem, 0) end
    end
    bound.is_plain, blueprint.bound = is_plain, bound
  end
  return like(bound, blueprint.new_run(bound.run.fixed))
end

function machine:stream(name)
  return self.run[self.blueprint.streams[name]]
end

-- Starts every stream from the seed, but for those given a position.
function machine:reseed(seed, positions, dealer)
  self.seed = seed
  self.blueprint.reseed(self.run, seed, positions or NO_POSITIONS, dealer)
end

function machine:start(seed, dealer)
  self:reseed(seed, nil, dealer)
  self:call(self.blueprint.entries.setup)
end

function machine:clone()
  local twin = like(self, lists.merged({ self.run }))
  twin:call(self.blueprint.entries.unshare)
  for name, slot in pairs(self.blueprint.streams) do
    twin.run[slot] = streams.new(name, self.seed, rawget(self.run[slot], "position"))
  end
  return twin
end

-- The seat to move, or 0 once the run is over.
function machine:mover()
  local players = self.blueprint.players
  return players and self.run[players.me] + 0 or 0
end

-- Calls a method with that seat as `me`.
function machine:as_seat(seat, method, ...)
  local players = self.blueprint.players
  if not players then return method(self, ...) end
  local before = self.run[players.me]
  self.run[players.me] = seat
  local ok, result = pcall(method, self, ...)
  self.run[players.me] = before
  if not ok then error(result, 0) end
  return result
end

function machine:winners()
  local players = self.blueprint.players
  return json.array(players and actions.copy(self.run[players.winners]) or { self.run.won and 0 or nil })
end

local function by_seat(self, names)
  if #names ~= self.seats then
    errors.setting("give one policy a seat: " .. text.int_text(self.seats) .. ", not " .. #names)
  end
  local choosers = {}
  for i = 1, #names do
    choosers[i] = self:policy(tostring(names[i]))
  end
  return function(run) return choosers[self:mover() + 1](run) end
end

-- The function that chooses for a policy's name, or for a list with one for each seat.
function machine:policy(name)
  local policies = self.blueprint.policies
  if type(name) == "table" then return by_seat(self, name) end
  local chooser = policies[name] or name == "default" and policies.random
  if not chooser and tostring(name):find("^search:") then
    errors.setting("only the TypeScript kernel can play " .. name .. ": Lua does not search")
  end
  return chooser or settings.unknown("policy", name, policies, "/policies")
end

function machine:legal()
  return self.run.over and {} or self:call(self.blueprint.entries.legal)
end

function machine:allows(action)
  local values = not self.run.over and actions.arguments(self.blueprint, action)
  return values and self:apply(self.blueprint.guards[action[1]], values) or false
end

function machine:act(action)
  self:call(self.blueprint.entries.act, action)
end

function machine:digest()
  return self:call(self.blueprint.entries.digest)
end

-- The digest of the run that a fault ended.
function machine.fault_digest(fault)
  return json.encode({ at = fault.at, fault = fault.code, step = fault.step })
end

-- The digest, or else the digest of the fault in reading it, and that fault.
function machine:glimpse()
  local ok, result = pcall(self.digest, self)
  if ok then return result end
  if not errors.is(result, "Fault") then error(result, 0) end
  return machine.fault_digest(result), result
end

-- What an entry such as `state_json` writes.
function machine:written(entry)
  return json.verbatim(self:call(self.blueprint.entries[entry]))
end

return machine
