-- lap.lua FILE RUNS: plays seeds 1 to RUNS, and prints the CPU seconds and then each digest.
-- FILE is an exported module, or gives a function from a seed to a digest.
local loaded, runs, digests = dofile(arg[1]), tonumber(arg[2]), {}

local play = type(loaded) == "function" and loaded or function(seed)
  return loaded.new({ seed = seed }):play()
end

local function lap()
  local began = os.clock()
  for seed = 1, runs do
    digests[seed] = play(seed)
  end
  return os.clock() - began
end

lap() -- To warm up.
io.write(lap(), "\n", table.concat(digests, "\n"))
