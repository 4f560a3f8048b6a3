# Ashdeck in GDScript (Godot 3). This file is the game alone; host.gd connects it to playspec.
extends Reference

const CARDS = [
	{"id": "strike", "cost": 1, "damage": 6, "block": 0, "copies": 4},
	{"id": "heavy", "cost": 2, "damage": 12, "block": 0, "copies": 2},
	{"id": "jab", "cost": 1, "damage": 4, "block": 0, "copies": 4},
	{"id": "guard", "cost": 1, "damage": 0, "block": 5, "copies": 1},
	{"id": "bash", "cost": 2, "damage": 8, "block": 0, "copies": 1},
]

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

var _deck_size: int
var _random: int


func _init(run_seed: int, run_params: Dictionary) -> void:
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
	_shuffle(deck)
	_refill()
	_check_goals()


# Each verb returns false, and changes nothing, when the action is illegal.
func play(slot: int) -> bool:
	# Godot would read a negative index from the end of the hand.
	if over or slot < 0 or slot >= hand.size() or hand[slot].cost > energy:
		return false
	var card: Dictionary = hand[slot]
	hand.remove(slot)
	discard.append(card)
	energy -= card.cost
	block += card.block
	enemy_hp -= card.damage
	dealt += card.damage
	played += 1
	_check_goals()
	return true


func end_turn() -> bool:
	if over:
		return false
	if params.enemyAttack > block:
		player_hp -= params.enemyAttack - block
	block = 0
	energy = params.energyPerTurn
	turn += 1
	_refill()
	_check_goals()
	return true


func _refill() -> void:
	while hand.size() < params.handSize and hand.size() < _deck_size:
		if deck.empty():
			# Arrays are shared on assignment: `discard.clear()` here would empty the deck too.
			deck = discard
			discard = []
			_shuffle(deck)
		hand.append(deck.pop_front())


func _check_goals() -> void:
	won = enemy_hp <= 0
	over = won or player_hp <= 0 or turn > params.turnLimit


# Array.shuffle() would use the engine's generator, not the spec's.
func _shuffle(cards: Array) -> void:
	for i in range(cards.size() - 1, 0, -1):
		var j := _below(i + 1)
		var card = cards[i]
		cards[i] = cards[j]
		cards[j] = card


# The product needs 47 bits, which GDScript's 64-bit integers hold.
func _below(n: int) -> int:
	_random = _random * MULTIPLIER % MODULUS
	return _random % n
