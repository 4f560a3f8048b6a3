-- What each seat is shown of a run. In a list with an item a seat, seat 0 has item 1.
local json = require("json")
local lists = require("lists")
local shapes = require("shapes")
local machine = require("machine")

local showing = {}

function showing.event(m, emitted, actor)
  local blueprint, name, values = m.blueprint, emitted[1], lists.slice(emitted, 1, #emitted)
  local kind, seen = blueprint.events[name], blueprint.seen[name]
  local args = shapes.write_arguments(blueprint, kind.args, emitted, 1)
  local event = { name = name, args = args, tone = kind.tone, seen_by = {}, texts = {}, sizes = {} }
  for seat = 0, m.seats - 1 do
    if not seen or m:as_seat(seat, machine.shown, seen, values) then
      local size = m:as_seat(seat, machine.shown, blueprint.sizes[name], values)
      event.seen_by[#event.seen_by + 1] = seat
      event.texts[seat + 1] = m:as_seat(seat, machine.shown, blueprint.texts[name], values)
      event.sizes[seat + 1] = size == 0 and 0 or size
    end
  end
  event.text, event.size = event.texts[actor + 1], event.sizes[actor + 1]
  return event
end

function showing.question(m)
  local blueprint = m.blueprint
  local first = blueprint.queue and m.run[blueprint.queue][1]
  if not first then return nil end
  local name, seat, values = first[1], first[2] + 0, lists.slice(first, 2, #first)
  return {
    name = name,
    seat = seat,
    args = shapes.write_arguments(blueprint, blueprint.questions[name], first, 2),
    text = m:as_seat(seat, machine.shown, blueprint.question_texts[name], values),
  }
end

function showing.state(m)
  local state = {}
  for name, variable in pairs(m.blueprint.state) do
    state[name] = shapes.write(m.blueprint, variable.shape, m.run[variable.slot])
  end
  return json.object(state)
end

function showing.observation(m, seat)
  local known = showing.state(m)
  for name, variable in pairs(m.blueprint.state) do
    if variable.own then
      known[name] = known[name][seat + 1]
    elseif variable.hidden then
      known[name] = nil
    end
  end
  for name, compute in pairs(m.blueprint.derived) do
    local written = m:as_seat(seat, machine.shown, compute)
    if written then known[name] = json.decode(written) end
  end
  return known
end

function showing.perceived(m, seat)
  local values = {}
  for name, compute in pairs(m.blueprint.perceived) do
    values[name] = m:as_seat(seat, machine.shown, compute)
  end
  return values
end

-- A row's id and cells.
function showing.row(m, rows, position)
  local row = { id = rows.ids[position] }
  for name, column in pairs(rows.columns) do
    row[name] = shapes.write(m.blueprint, column.shape, m.run.fixed[column.slot][position])
  end
  return row
end

return showing
