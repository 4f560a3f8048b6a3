# Ashdeck in GDScript (Godot 3). This file is the game alone; host.gd connects it to playspec.
extends Reference

signal happened(event)

const CARDS = [
	{"id": "strike", "cost": 1, "damage": 6, "block": 0, "copies": 4},
	{"id": "heavy", "cost": 2, "damage": 12, "block": 0, "copies": 2},
	{"id": "jab", "cost": 1, "damage": 4, "block": 0, "copies": 4},
	{"id": "guard", "cost": 1, "damage": 0, "block": 5, "copies": 1},
	{"id": "bash", "cost": 2, "damage": 8, "block": 0, "copies": 1},
]

# The spec's name for each field of the state, and this file's.
const PILES = ["deck", "hand", "discard"]
const NUMBERS = {
	"turn": "turn", "played": "played", "dealt": "dealt", "energy": "energy", "block": "block",
	"playerHp": "player_hp", "enemyHp": "enemy_hp",
}
const ALSO_SAVED = ["params", "over", "won", "_deck_size", "_random"]

const MODULUS = 2147483647
const MULTIPLIER = 48271

var params: Dictionary
var deck := []
var hand := []
var discard := []
var turn := 1
var played := 0
var dealt := 0
var energy: int
var block := 0
var player_hp: int
var enemy_hp: int
var over := false
var won := false
# A test may set this to an object whose order(game, count) takes the place of draw_order.
var dealer = null

var _deck_size: int
var _random: int


func start(run_seed: int, run_params: Dictionary) -> void:
	params = run_params
	energy = params.energyPerTurn
	player_hp = params.playerStartHp
	enemy_hp = params.enemyStartHp
	_random = run_seed % MODULUS
	if _random == 0:  # a state of 0 would stay 0 for ever
		_random = 1
	for card in CARDS:
		for _copy in card.copies:
			deck.append(card)
	_deck_size = deck.size()
	deck = _shuffled(deck)
	_refill()
	_check_goals()


# The state as the spec names it, with cards as their ids.
func state() -> Dictionary:
	var fields := {}
	for pile in PILES:
		fields[pile] = []
		for card in get(pile):
			fields[pile].append(card.id)
	for name in NUMBERS:
		fields[name] = get(NUMBERS[name])
	return fields


func set_state(fields: Dictionary) -> void:
	for pile in PILES:
		var cards := []
		for id in fields[pile]:
			for card in CARDS:
				if card.id == id:
					cards.append(card)
		set(pile, cards)
	for name in NUMBERS:
		set(NUMBERS[name], fields[name])


# Unlike JSON, var2bytes keeps an int an int.
func save() -> PoolByteArray:
	var saved := {"state": state()}
	for name in ALSO_SAVED:
		saved[name] = get(name)
	return var2bytes(saved)


func restore(bytes: PoolByteArray) -> void:
	var saved: Dictionary = bytes2var(bytes)
	set_state(saved.state)
	for name in ALSO_SAVED:
		set(name, saved[name])


func can_play(slot: int) -> bool:
	# Godot would read a negative index from the end of the hand.
	return not over and slot >= 0 and slot < hand.size() and hand[slot].cost <= energy


func can_end_turn() -> bool:
	return not over


# Each verb returns false, and changes nothing, when the action is illegal.
func play(slot: int) -> bool:
	if not can_play(slot):
		return false
	var card: Dictionary = hand[slot]
	hand.remove(slot)
	discard.append(card)
	energy -= card.cost
	block += card.block
	enemy_hp -= card.damage
	dealt += card.damage
	played += 1
	if card.damage > 0:
		emit_signal("happened", ["struck", card.damage])
	if card.block > 0:
		emit_signal("happened", ["guarded", card.block])
	_check_goals()
	return true


func end_turn() -> bool:
	if not can_end_turn():
		return false
	var wound: int = params.enemyAttack - block if params.enemyAttack > block else 0
	player_hp -= wound
	emit_signal("happened", ["attacked", wound])
	block = 0
	energy = params.energyPerTurn
	turn += 1
	_refill()
	_check_goals()
	return true


func _refill() -> void:
	while hand.size() < params.handSize and hand.size() < _deck_size:
		if deck.empty():
			deck = _shuffled(discard)
			discard = []
		hand.append(deck.pop_front())


func _check_goals() -> void:
	won = enemy_hp <= 0
	over = won or player_hp <= 0 or turn > params.turnLimit


func _shuffled(cards: Array) -> Array:
	var result := []
	for position in dealer.order(self, cards.size()) if dealer else draw_order(cards.size()):
		result.append(cards[position])
	return result


# For each place of a shuffled pile, the position that its card comes from.
# Array.shuffle() would use the engine's generator, not the spec's.
func draw_order(count: int) -> Array:
	var order := range(count)
	for i in range(count - 1, 0, -1):
		var j := _below(i + 1)
		var position = order[i]
		order[i] = order[j]
		order[j] = position
	return order


# The product needs 47 bits, which GDScript's 64-bit integers hold.
func _below(n: int) -> int:
	_random = _random * MULTIPLIER % MODULUS
	return _random % n
