-- Uses an exported module as a game would. Run by test_lua_game.py: FILE CASE [TEXT].
local file, case, given = ...
local globals = {}
for name in pairs(_G) do globals[name] = true end
local Game = dofile(file)
for name in pairs(_G) do assert(globals[name], name) end

local function raises(kind, words, call, ...)
  local ok, problem = pcall(call, ...)
  assert(not ok and problem.kind == kind, tostring(problem))
  assert(tostring(problem):find(words, 1, true), tostring(problem))
  return problem
end

local cases = {}

function cases.ashdeck()
  local game = Game.new({ seed = 7, params = { handSize = 4.0 }, preset = "hard" })
  assert(game.params.handSize == 4 and game.state.enemyHp == 100 and #game.state.hand == 4)
  assert(game.seed == 7 and game.seats == 1 and game.mover == 0 and not game.over)
  assert(game:row("Card", "jab").damage == 4 and game:rows("Card")[2].id == "heavy")
  assert(game:observe(0).cardCount == 12)

  local before, twin = game:save(), game:clone()
  twin:play()
  game.state.hand[1], game:legal()[1][1] = "nothing", "nothing"
  assert(twin.over and game:save() == before and game:legal()[1][1] == "endTurn")
  for _, action in ipairs({ { "play", 0.0 }, " play( 0, ) " }) do
    assert(game:clone():act(action)[1].name == game:clone():act("play", 0)[1].name)
  end
  for _, action in ipairs({ "play(9)", "play(00)", "play", "fly", "(", { "play", 0.5 }, {}, 3 }) do
    assert(game:refusal(action))
    raises("IllegalAction", "", game.act, game, action)
  end
  assert(game:save() == before and not pcall(function() game.steps = 3 end))

  raises("SettingError", "at most 10, not 11", Game.new, { params = { handSize = 11 } })
  raises("SettingError", 'no option "sed"', Game.new, { sed = 1 })
  raises("SettingError", "{ seed = 7 }", Game.new, 7)
  raises("SettingError", "with a dot", Game.new, Game, {})
  raises("SettingError", "hard", Game.new, { preset = "herd" })
  raises("SettingError", "seed", Game.new, { seed = 0.5 })
  raises("SettingError", "does not search", game.choose, game, "search:9")
  raises("SaveError", "not JSON", Game.restore, before:sub(1, -2))
  raises("SaveError", "expected an object", Game.restore, nil)
  local rounded = before:gsub('"turn":1', "%0.00000000000000000001")
  assert(raises("SaveError", "an integer", Game.restore, rounded).at == "/state/turn")

  game:act("endTurn")
  print(game:replay())
  print(game:log())
end

function cases.go_on()
  local game = Game.restore(given)
  print(game:play({ seats = { "random", "first", "default" }, max_steps = 9 }))
  print(game:save())
  print(game:log())
end

function cases.lift()
  print(Game.restore(given):save())
end

function cases.breaks()
  local game = Game.new()
  local fault = raises("Fault", "index fault at /verbs/pop/do/0 in step 1", game.act, game, "pop")
  assert(game.fault == fault and #game:legal() == 0 and game.mover == nil)
  raises("SaveError", "broken off", game.save, game)
  print(game:digest())
  game = Game.new()
  assert(raises("GaveUp", "still running", game.act, game, "spin").at:find("^/verbs/spin/do"))
end

cases[case]()
