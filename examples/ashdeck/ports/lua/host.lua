-- Connects the game to playspec: one JSON line in, one JSON line out.

package.path = arg[0]:gsub("[^/\\]*$", "") .. "?.lua;" .. package.path
local answer = require("protocol")
local json = require("json")

for line in io.lines() do
  local request = json.decode(line)
  local reply = answer(request)
  reply.id = request.id
  io.write(json.encode(reply), "\n")
  io.flush() -- playspec waits for each reply before it sends the next request
end
