// Ashdeck written by hand, as a yardstick: the same rules, invariants and digest as its spec.
// `node ashdeck.mjs A B` prints the digest of each seed from A to B.

import { pathToFileURL } from "node:url";

const ENERGY_PER_TURN = 3;
const HAND_SIZE = 5;
const ENEMY_START_HP = 50;
const ENEMY_ATTACK = 9;
const PLAYER_START_HP = 70;
const TURN_LIMIT = 10;
const MODULUS = 2147483647;

const CARDS = [
  { id: "strike", cost: 1, damage: 6, block: 0, copies: 4 },
  { id: "heavy", cost: 2, damage: 12, block: 0, copies: 2 },
  { id: "jab", cost: 1, damage: 4, block: 0, copies: 4 },
  { id: "guard", cost: 1, damage: 0, block: 5, copies: 1 },
  { id: "bash", cost: 2, damage: 8, block: 0, copies: 1 },
];
const FULL_DECK = CARDS.flatMap((card) => Array(card.copies).fill(card));

function check(holds, invariant) {
  if (!holds) throw new Error(`broken: ${invariant}`);
}

class Fight {
  hand = [];
  discard = [];
  turn = 1;
  lastTurn = 1;
  played = 0;
  dealt = 0;
  block = 0;
  energy = ENERGY_PER_TURN;
  playerHp = PLAYER_START_HP;
  enemyHp = ENEMY_START_HP;
  over = false;
  won = false;

  constructor(seed) {
    this.position = seed % MODULUS || 1;
    this.deck = this.shuffled(FULL_DECK);
    this.refill();
    this.settle();
  }

  get cardCount() {
    return this.deck.length + this.hand.length + this.discard.length;
  }

  shuffled(cards) {
    const pile = cards.slice();
    for (let i = pile.length - 1; i > 0; i--) {
      this.position = (this.position * 48271) % MODULUS;
      const j = this.position % (i + 1);
      [pile[i], pile[j]] = [pile[j], pile[i]];
    }
    return pile;
  }

  refill() {
    while (this.hand.length < HAND_SIZE) {
      if (this.deck.length === 0) {
        this.deck = this.shuffled(this.discard);
        this.discard = [];
      }
      this.hand.push(this.deck.shift());
    }
  }

  play(slot) {
    const [card] = this.hand.splice(slot, 1);
    this.energy -= card.cost;
    this.block += card.block;
    this.enemyHp -= card.damage;
    this.dealt += card.damage;
    this.played += 1;
    this.discard.push(card);
  }

  endTurn() {
    this.playerHp -= Math.max(0, ENEMY_ATTACK - this.block);
    this.block = 0;
    this.energy = ENERGY_PER_TURN;
    this.turn += 1;
    this.refill();
  }

  settle() {
    this.won = this.enemyHp <= 0;
    this.over = this.won || this.playerHp <= 0 || this.turn > TURN_LIMIT;
    check(this.block >= 0, "block");
    check(this.energy >= 0 && this.energy <= ENERGY_PER_TURN, "energy");
    check(this.cardCount === FULL_DECK.length, "cardCount");
    check(this.enemyHp + this.dealt === ENEMY_START_HP, "damageConserved");
    check(this.turn >= this.lastTurn, "timeRunsForward");
    this.lastTurn = this.turn;
  }

  digest() {
    return JSON.stringify({
      block: this.block,
      cardCount: this.cardCount,
      damageConserved: this.enemyHp + this.dealt === ENEMY_START_HP,
      dealt: this.dealt,
      enemyHp: this.enemyHp,
      energy: this.energy,
      hand: this.hand.map((card) => card.id),
      over: this.over,
      played: this.played,
      playerHp: this.playerHp,
      turn: this.turn,
      won: this.won,
    });
  }
}

/** Plays the first card it can afford, else ends the turn, and gives the digest. */
export function run(seed) {
  const fight = new Fight(seed);
  while (!fight.over) {
    const slot = fight.hand.findIndex((card) => card.cost <= fight.energy);
    if (slot >= 0) fight.play(slot);
    else fight.endTurn();
    fight.settle();
  }
  return fight.digest();
}

if (process.argv[1] && import.meta.url === pathToFileURL(process.argv[1]).href) {
  const [first, last] = process.argv.slice(2).map(Number);
  for (let start = first; start <= last; start += 1000) {
    const count = Math.min(1000, last - start + 1);
    console.log(Array.from({ length: count }, (_, i) => run(start + i)).join("\n"));
  }
}
