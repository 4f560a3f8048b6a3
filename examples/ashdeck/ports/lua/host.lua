-- Connects ashdeck.lua to playspec: one JSON line in, one JSON line out.

package.path = arg[0]:gsub("[^/\\]*$", "") .. "?.lua;" .. package.path
local Game = require("ashdeck")
local json = require("json")

local VERBS = { play = Game.play, endTurn = Game.end_turn }

-- The `digest` section of the spec.
local function digest(game)
  local hand = {}
  for i, card in ipairs(game.hand) do
    hand[i] = card.id
  end
  -- Sent as a string, so that playspec checks these very bytes.
  return json.encode({
    block = game.block,
    cardCount = #game.deck + #game.hand + #game.discard,
    damageConserved = game.enemy_hp + game.dealt == game.params.enemyStartHp,
    dealt = game.dealt,
    enemyHp = game.enemy_hp,
    energy = game.energy,
    hand = hand,
    over = game.over,
    played = game.played,
    playerHp = game.player_hp,
    turn = game.turn,
    won = game.won,
  })
end

local commands = {}

function commands.hello()
  return { protocol = 1, name = "ashdeck-lua", can = { "refuse" } }
end

function commands.load(request)
  if request.spec.id ~= "ashdeck" then
    return { skip = "this port plays only ashdeck" }
  end
  return { ok = true }
end

function commands.run(request)
  local game = Game.new(request.seed, request.params)
  local trace = request.trace and { digest(game) } or nil
  for step, action in ipairs(request.actions) do
    local verb = VERBS[action[1]]
    if not verb or not verb(game, table.unpack(action, 2)) then
      return { refused = step, trace = trace }
    end
    if trace then
      table.insert(trace, digest(game))
    end
  end
  return { digest = digest(game), trace = trace }
end

for line in io.lines() do
  local request = json.decode(line)
  local ok, reply = false, "unknown command"
  if commands[request.cmd] then
    ok, reply = pcall(commands[request.cmd], request)
  end
  if not ok then
    reply = { error = tostring(reply) }
  end
  reply.id = request.id
  io.write(json.encode(reply), "\n")
  io.flush() -- playspec waits for each reply before it sends the next request
end
