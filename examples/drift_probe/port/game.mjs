// Drift Probe in JavaScript. This file is the game alone; host.mjs connects it to playspec.

const GOODS = [
  { id: "coffee", name: "Café", price: 100, weight: 2 },
  { id: "tea", name: "茶", price: 58, weight: 1 },
  { id: "salt", name: "Salt", price: 9, weight: 10 },
  { id: "silk", name: "Silk", price: 200, weight: 1 },
  { id: "figs", name: "Figs", price: 21, weight: 2 },
];
const TAX_RATES = [29, 50, 57];
const MODULUS = 2147483647;

// Dividing doubles and flooring is exact for numbers as small as this game's.
const floorDiv = (a, b) => Math.floor(a / b);
const modulo = (a, b) => ((a % b) + b) % b;
const roundDiv = (a, b) => Math.floor((2 * a + b) / (2 * b));
const percent = (x, rate) => Math.floor((x * rate) / 100);

function hash(text) {
  let h = 2166136261;
  for (const letter of text) h = Math.imul(h ^ letter.charCodeAt(0), 16777619);
  h = Math.imul(h ^ (h >>> 16), 0x85ebca6b);
  h = Math.imul(h ^ (h >>> 13), 0xc2b2ae35);
  return (h ^ (h >>> 16)) >>> 0;
}

class Stream {
  constructor(start) {
    this.start = start;
    this.state = start;
  }

  below(n) {
    const next = (this.state * 48271) % MODULUS;
    this.state = next;
    return next % n;
  }

  roll(lo, hi) {
    return lo + this.below(hi - lo + 1);
  }

  shuffle(items) {
    const out = [...items];
    for (let i = out.length - 1; i > 0; i--) {
      const j = this.below(i + 1);
      [out[i], out[j]] = [out[j], out[i]];
    }
    return out;
  }
}

/** Canonical JSON of the digest, which nests no objects. */
function write(digest) {
  const keys = Object.keys(digest).sort();
  const show = (value) => (Array.isArray(value) ? `[${value.map(show)}]` : JSON.stringify(value));
  return `{${keys.map((key) => `"${key}":${show(digest[key])}`).join(",")}}`;
}

/** Each verb returns false, and changes nothing, when the action is illegal. */
export class Game {
  sold = [];
  yesterday = [];
  takings = [];
  day = 1;
  haggled = false;
  swing = 0;
  mood = 0;
  wind = 0;
  coins = 0;

  constructor(seed, params) {
    this.params = params;
    this.debt = params.startDebt;
    this.main = new Stream(seed % MODULUS || 1);
    this.weather = new Stream((hash(`${seed}:weather`) % (MODULUS - 1)) + 1);
    this.shelf = this.main.shuffle(GOODS);
  }

  get won() {
    return this.coins >= this.params.quota;
  }

  get over() {
    return this.won || this.day > this.params.days;
  }

  sell(slot) {
    if (slot < 0 || slot >= this.shelf.length || this.sold.length >= 2) return false;
    const [good] = this.shelf.splice(slot, 1);
    const tax = percent(good.price, TAX_RATES[this.weather.below(TAX_RATES.length)]);
    const income = good.price - tax + this.mood;
    this.coins += income;
    this.takings.push(income);
    this.sold.push(good);
    return true;
  }

  haggle() {
    if (this.haggled) return false;
    this.haggled = true;
    const [mine, theirs] = [this.main.roll(1, 6), this.main.roll(1, 6)];
    this.swing = mine - theirs;
    this.mood = floorDiv(this.mood + this.swing, 2);
    this.coins += roundDiv(this.swing, 2);
    return true;
  }

  close() {
    this.yesterday = [...this.sold];
    this.sold.length = 0;
    this.shelf = this.main.shuffle([...this.shelf, ...this.yesterday]);
    this.wind = modulo(this.wind + this.weather.roll(-3, 3), 4);
    this.debt += this.debt;
    this.haggled = false;
    this.day += 1;
    return true;
  }

  digest() {
    return write({
      day: this.day,
      coins: this.coins,
      Debt: this.debt,
      mood: this.mood,
      drift: this.swing * this.mood,
      wind: this.wind,
      shelf: this.shelf.map((good) => good.name),
      lightestFirst: [...this.shelf].sort((a, b) => a.weight - b.weight).map((good) => good.id),
      yesterday: this.yesterday.map((good) => good.id),
      takings: [...this.takings].sort((a, b) => a - b),
      over: this.over,
      won: this.won,
    });
  }
}
