-- Answers playspec's requests with ashdeck.lua. host.lua and test.lua both use it.

local Game = require("ashdeck")
local json = require("json")

local VERBS = { play = Game.play, endTurn = Game.end_turn }

-- The `digest` section of the spec.
local function digest(game)
  local state = game:state()
  -- Sent as a string, so that playspec checks these very bytes.
  return json.encode({
    block = state.block,
    cardCount = #state.deck + #state.hand + #state.discard,
    damageConserved = state.enemyHp + state.dealt == game.params.enemyStartHp,
    dealt = state.dealt,
    enemyHp = state.enemyHp,
    energy = state.energy,
    hand = state.hand,
    over = game.over,
    played = state.played,
    playerHp = state.playerHp,
    turn = state.turn,
    won = game.won,
  })
end

local function legal(game)
  local actions = game:can_end_turn() and { { "endTurn" } } or {}
  for slot = 0, #game.hand - 1 do
    if game:can_play(slot) then
      table.insert(actions, { "play", slot })
    end
  end
  return actions
end

-- Stands in for the game's shuffle: notes each draw, and takes its result from `draws` if it can.
local function dealer(draws, asked)
  local used = 0
  return function(game, count)
    table.insert(asked[#asked], { "main", "shuffle", count })
    if not draws then
      return Game.draw_order(game, count)
    end
    used = used + 1
    local order = draws.main[used]
    assert(type(order) == "table" and #order == count, "no result fits this draw")
    return order
  end
end

-- Fills in the reply as it goes, so that an error still shows how far the run came.
local function play(request, reply)
  local order = dealer(request.draws, reply.asked)
  local game = Game.new(request.seed, request.params, order)
  if request.given then
    game:set_state(request.given.state)
  end

  local function note_step()
    table.insert(reply.trace or {}, digest(game))
    table.insert(reply.legal or {}, legal(game))
    table.insert(reply.events or {}, game:take_events())
  end

  note_step()
  for _, action in ipairs(request.actions) do
    if action == "reload" then
      game = Game.load(game:save(), order)
    else
      table.insert(reply.asked, {})
      if not VERBS[action[1]](game, action[2]) then
        table.remove(reply.asked)
        reply.refused = #reply.asked
        return
      end
      note_step()
    end
  end
  reply.digest = digest(game)
end

local commands = {}

function commands.hello()
  local can = { "refuse", "legal", "events", "save", "given", "draws", "params" }
  return { protocol = 1, name = "ashdeck-lua", can = can }
end

function commands.load(request)
  if request.spec.id ~= "ashdeck" then
    return { skip = "this port plays only ashdeck" }
  end
  return { ok = true }
end

function commands.run(request)
  local reply = { asked = { {} } }
  for _, list in ipairs({ "trace", "legal", "events" }) do
    reply[list] = request[list] and {} or nil
  end
  local ok, problem = pcall(play, request, reply)
  if not ok then
    reply.error, reply.step = tostring(problem), #reply.asked - 1
  end
  return reply
end

return function(request)
  local command = commands[request.cmd]
  return command and command(request) or { error = "unknown command" }
end
