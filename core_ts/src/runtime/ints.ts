/** Exact arithmetic on ints within ±(2^53 − 1). No result is ever -0. */

import { fault } from "./errors.ts";
import { spend } from "./meter.ts";

const MAX_EXPONENT = 10_000;

/** Checks a sum, difference or product. Rounding never brings one back into range. */
export function fit(value: number, site: number): number {
  const small = value | 0;
  return small === value ? small : fitWide(value, site);
}

function fitWide(value: number, site: number): number {
  return Number.isSafeInteger(value) ? value : fault("overflow", site);
}

/** A partial sum whose overflow must wait: it turns into NaN, which `fit` refuses in the end. */
export function partial(value: number): number {
  const small = value | 0;
  if (small === value) return small;
  return Number.isSafeInteger(value) ? value : Number.NaN;
}

/** Within the int range a rounded quotient never crosses an integer, so its floor is exact. */
export function floorDiv(a: number, b: number, site: number): number {
  return b === 0 ? fault("division_by_zero", site) : Math.floor(a / b) + 0;
}

export function modulo(a: number, b: number, site: number): number {
  if (a >= 0 && b > 0) return a % b;
  return b === 0 ? fault("division_by_zero", site) : signedModulo(a, b);
}

function signedModulo(a: number, b: number): number {
  const rest = a % b;
  if (rest === 0) return 0;
  return rest < 0 === b < 0 ? rest : rest + b;
}

export function ceilDiv(a: number, b: number, site: number): number {
  return 0 - floorDiv(0 - a, b, site);
}

export function roundDiv(a: number, b: number, site: number): number {
  const floor = floorDiv(a, b, site);
  return 2 * Math.abs(modulo(a, b, site)) >= Math.abs(b) ? floor + 1 : floor;
}

function bigFloorDiv(a: bigint, b: bigint, site: number): number {
  const quotient = a / b;
  const roundedUp = a < BigInt(0) !== b < BigInt(0) && quotient * b !== a;
  return fitWide(Number(roundedUp ? quotient - BigInt(1) : quotient), site);
}

/** Not `**`, which tsc refuses for its default target, where an exported module must pass too. */
function bigPower(base: number, n: number): bigint {
  if (n === 0) return BigInt(1);
  const root = bigPower(base, n >> 1);
  return root * root * BigInt(n % 2 === 1 ? base : 1);
}

export function scale(x: number, num: number, den: number, site: number): number {
  const product = x * num;
  if (den === 0 || Number.isSafeInteger(product)) return floorDiv(product, den, site);
  return bigFloorDiv(BigInt(x) * BigInt(num), BigInt(den), site);
}

export function compound(x: number, num: number, den: number, n: number, site: number): number {
  if (den === 0) fault("division_by_zero", site);
  if (n < 0 || n > MAX_EXPONENT) fault("domain", site);
  spend(100 * n, site);
  return bigFloorDiv(BigInt(x) * bigPower(num, n), bigPower(den, n), site);
}

export function power(x: number, n: number, site: number): number {
  if (n < 0 || n > MAX_EXPONENT) fault("domain", site);
  if (n === 0) return 1;
  if (Math.abs(x) <= 1) return n % 2 === 0 ? x * x : x;
  let result = 1;
  for (let i = 0; i < n; i++) result = fit(result * x, site);
  return result;
}

export function isqrt(x: number, site: number): number {
  if (x < 0) fault("domain", site);
  const root = Math.floor(Math.sqrt(x));
  return root * root > x ? root - 1 : root;
}

export function clamp(x: number, low: number, high: number): number {
  return Math.max(low, Math.min(x, high));
}

/** Checks an intermediate result of a `perceived` formula. */
export function finite(value: number, site: number): number {
  return Number.isFinite(value) ? value : fault("domain", site);
}

/** `===` for typed code, where TypeScript would refuse a test whose answer it thinks it knows. */
export function same(a: number | boolean | string, b: number | boolean | string): boolean {
  return a === b;
}
