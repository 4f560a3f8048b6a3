"""Ashdeck written by hand, as a yardstick: the same rules, invariants and digest as its spec."""

import json
from typing import NamedTuple

ENERGY_PER_TURN = 3
HAND_SIZE = 5
ENEMY_START_HP = 50
ENEMY_ATTACK = 9
PLAYER_START_HP = 70
TURN_LIMIT = 10
MODULUS = 2147483647


class Card(NamedTuple):
    id: str
    cost: int
    damage: int
    block: int
    copies: int


CARDS = (
    Card("strike", cost=1, damage=6, block=0, copies=4),
    Card("heavy", cost=2, damage=12, block=0, copies=2),
    Card("jab", cost=1, damage=4, block=0, copies=4),
    Card("guard", cost=1, damage=0, block=5, copies=1),
    Card("bash", cost=2, damage=8, block=0, copies=1),
)
FULL_DECK = [card for card in CARDS for _ in range(card.copies)]


class Fight:
    def __init__(self, seed: int) -> None:
        self.position = seed % MODULUS or 1
        self.deck = self.shuffled(FULL_DECK)
        self.hand: list[Card] = []
        self.discard: list[Card] = []
        self.turn = self.last_turn = 1
        self.played = self.dealt = self.block = 0
        self.energy = ENERGY_PER_TURN
        self.player_hp = PLAYER_START_HP
        self.enemy_hp = ENEMY_START_HP
        self.over = self.won = False
        self.refill()
        self.settle()

    def shuffled(self, cards: list[Card]) -> list[Card]:
        cards = list(cards)
        for i in range(len(cards) - 1, 0, -1):
            self.position = self.position * 48271 % MODULUS
            j = self.position % (i + 1)
            cards[i], cards[j] = cards[j], cards[i]
        return cards

    def refill(self) -> None:
        while len(self.hand) < HAND_SIZE:
            if not self.deck:
                self.deck, self.discard = self.shuffled(self.discard), []
            self.hand.append(self.deck.pop(0))

    def play(self, slot: int) -> None:
        card = self.hand.pop(slot)
        self.energy -= card.cost
        self.block += card.block
        self.enemy_hp -= card.damage
        self.dealt += card.damage
        self.played += 1
        self.discard.append(card)

    def end_turn(self) -> None:
        self.player_hp -= max(0, ENEMY_ATTACK - self.block)
        self.block = 0
        self.energy = ENERGY_PER_TURN
        self.turn += 1
        self.refill()

    def card_count(self) -> int:
        return len(self.deck) + len(self.hand) + len(self.discard)

    def settle(self) -> None:
        if self.enemy_hp <= 0:
            self.over = self.won = True
        elif self.player_hp <= 0 or self.turn > TURN_LIMIT:
            self.over = True
        assert self.block >= 0
        assert 0 <= self.energy <= ENERGY_PER_TURN
        assert self.card_count() == len(FULL_DECK)
        assert self.enemy_hp + self.dealt == ENEMY_START_HP
        assert self.turn >= self.last_turn
        self.last_turn = self.turn

    def digest(self) -> str:
        values = {
            "block": self.block,
            "cardCount": self.card_count(),
            "damageConserved": self.enemy_hp + self.dealt == ENEMY_START_HP,
            "dealt": self.dealt,
            "enemyHp": self.enemy_hp,
            "energy": self.energy,
            "hand": [card.id for card in self.hand],
            "over": self.over,
            "played": self.played,
            "playerHp": self.player_hp,
            "turn": self.turn,
            "won": self.won,
        }
        return json.dumps(values, separators=(",", ":"), sort_keys=True)


def run(seed: int) -> str:
    """Plays the first card it can afford, else ends the turn, and gives the digest."""
    fight = Fight(seed)
    while not fight.over:
        for slot, card in enumerate(fight.hand):
            if card.cost <= fight.energy:
                fight.play(slot)
                break
        else:
            fight.end_turn()
        fight.settle()
    return fight.digest()
