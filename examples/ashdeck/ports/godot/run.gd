# Answers one `run` request with ashdeck.gd.
extends Reference

const Ashdeck = preload("ashdeck.gd")

const VERBS = {"play": "play", "endTurn": "end_turn"}

var _game: Ashdeck
var _reply := {"asked": []}
var _events := []
var _asked := []
var _draws = null


func play(request: Dictionary) -> Dictionary:
	for list in ["trace", "legal", "events"]:
		if request.get(list, false):
			_reply[list] = []
	_draws = request.get("draws")
	_new_game()
	_game.start(request.seed, request.params)
	if request.has("given"):
		_game.set_state(request.given.state)
	_note_step()
	for action in request.actions:
		if _reply.has("error") or _reply.has("refused"):
			break
		if action is String:  # "reload"
			var saved := _game.save()
			_new_game()
			_game.restore(saved)
		elif _game.callv(VERBS[action.pop_front()], action):
			_note_step()
		else:
			_reply.refused = _reply.asked.size()
	if not _reply.has("error") and not _reply.has("refused"):
		_reply.digest = _digest()
	_game = null  # the game holds this object too, and neither would ever be freed
	return _reply


# Stands in for the game's shuffle: notes each draw, and takes its result from `draws` if it can.
func order(game: Ashdeck, count: int) -> Array:
	_asked.append(["main", "shuffle", count])
	if _draws == null:
		return game.draw_order(count)
	var result = _draws.main.pop_front()
	if result is Array and result.size() == count:
		return result
	# GDScript has no exceptions, so the step goes on to its end.
	_reply.error = "no result fits this draw"
	_reply.step = _reply.asked.size()
	return range(count)


func _new_game() -> void:
	_game = Ashdeck.new()
	_game.dealer = self
	_game.connect("happened", self, "_note_event")


func _note_event(event: Array) -> void:
	_events.append(event)


func _note_step() -> void:
	_reply.asked.append(_asked)
	if _reply.has("trace"):
		_reply.trace.append(_digest())
	if _reply.has("legal"):
		_reply.legal.append(_legal())
	if _reply.has("events"):
		_reply.events.append(_events)
	_asked = []
	_events = []


func _legal() -> Array:
	var actions := [["endTurn"]] if _game.can_end_turn() else []
	for slot in _game.hand.size():
		if _game.can_play(slot):
			actions.append(["play", slot])
	return actions


# The `digest` section of the spec. Sent as an object, so playspec makes it canonical.
func _digest() -> Dictionary:
	var state := _game.state()
	return {
		"block": state.block,
		"cardCount": state.deck.size() + state.hand.size() + state.discard.size(),
		"damageConserved": state.enemyHp + state.dealt == _game.params.enemyStartHp,
		"dealt": state.dealt,
		"enemyHp": state.enemyHp,
		"energy": state.energy,
		"hand": state.hand,
		"over": _game.over,
		"played": state.played,
		"playerHp": state.playerHp,
		"turn": state.turn,
		"won": _game.won,
	}
