# Connects ashdeck.gd to playspec. Godot 3 cannot read stdin, so this script connects to the
# loopback address that playspec puts in place of {address}:
#
#   godot3-server --path examples/ashdeck/ports/godot --script host.gd --playspec={address}
extends SceneTree

const Run = preload("run.gd")

const ABILITIES = ["refuse", "legal", "events", "save", "given", "draws", "params"]
const NEWLINE = 10


func _init() -> void:
	var peer := StreamPeerTCP.new()
	if _connect(peer):
		_serve(peer)
	else:
		printerr("could not connect: pass --playspec={address}")
		OS.exit_code = 1
	quit()


func _connect(peer: StreamPeerTCP) -> bool:
	for argument in OS.get_cmdline_args():
		if argument.begins_with("--playspec="):
			var address: PoolStringArray = argument.trim_prefix("--playspec=").split(":")
			peer.connect_to_host(address[0], int(address[1]))
	while peer.get_status() == StreamPeerTCP.STATUS_CONNECTING:
		OS.delay_msec(1)
	return peer.get_status() == StreamPeerTCP.STATUS_CONNECTED


# playspec sends one request and waits, so a request is whole once its last byte is a newline.
func _serve(peer: StreamPeerTCP) -> void:
	peer.set_no_delay(true)
	var line := PoolByteArray()
	while true:
		var received := peer.get_data(int(max(1, peer.get_available_bytes())))
		if received[0] != OK:  # the end of input
			return
		line.append_array(received[1])
		if line[line.size() - 1] == NEWLINE:
			var request: Dictionary = parse_json(line.get_string_from_utf8())
			var reply := _answer(request)
			reply.id = request.id
			peer.put_data((to_json(reply) + "\n").to_utf8())
			line = PoolByteArray()


func _answer(request: Dictionary) -> Dictionary:
	match request.cmd:
		"hello":
			return {"protocol": 1, "name": "ashdeck-godot", "can": ABILITIES}
		"load":
			if request.spec.id != "ashdeck":
				return {"skip": "this port plays only ashdeck"}
			return {"ok": true}
		"run":
			return Run.new().play(_whole(request))
	return {"error": "unknown command"}


# Godot reads every JSON number as a float, and the game must see ints.
func _whole(value):
	match typeof(value):
		TYPE_REAL:
			return int(value)
		TYPE_ARRAY:
			for i in value.size():
				value[i] = _whole(value[i])
		TYPE_DICTIONARY:
			for key in value:
				value[key] = _whole(value[key])
	return value
