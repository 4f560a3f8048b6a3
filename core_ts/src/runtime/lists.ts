/** The built-ins and methods of lists. Those that make a list share its items: callers copy. */

import { fault } from "./errors.ts";
import { fit } from "./ints.ts";
import { spend } from "./meter.ts";

export const MAX_LENGTH = 100_000;
/** Up to this length a plain loop beats the engine's own list routines. */
const SHORT_LIST = 24;
/** Beyond this length it pays to make room for a list at once. */
const LONG_LIST = 1000;

type Equal<T> = (a: T, b: T, site: number) => boolean;

export function missing(site: number): never {
  return fault("index", site);
}

export function within(index: number, length: number, site: number): number {
  return index >= 0 && index < length ? index : missing(site);
}

export function checkLength(length: number, site: number): void {
  if (length > MAX_LENGTH) fault("limit", site);
}

/** The list, once it is known to have room for one more item. */
export function room<T>(list: T[], site: number): T[] {
  return list.length < MAX_LENGTH ? list : fault("limit", site);
}

/** The end of a range that is walked without being made. */
export function rangeEnd(start: number, end: number, site: number): number {
  return end - start > MAX_LENGTH ? fault("limit", site) : end;
}

export function inRange(value: number, start: number, end: number, site: number): boolean {
  return value < rangeEnd(start, end, site) && value >= start;
}

function longList<T>(length: number, site: number): T[] {
  spend(length, site);
  return new Array<T>(length);
}

export function range(start: number, end: number, site: number): number[] {
  checkLength(end - start, site);
  const list: number[] = end - start > LONG_LIST ? longList(end - start, site) : [];
  for (let i = 0; i < end - start; i++) list[i] = start + i;
  return list;
}

export function repeat<T>(item: T, times: number, site: number): T[] {
  checkLength(times, site);
  if (times > LONG_LIST) return longList<T>(times, site).fill(item);
  const list: T[] = [];
  for (let i = 0; i < times; i++) list.push(item);
  return list;
}

export function concat<T>(a: T[], b: T[], site: number): T[] {
  checkLength(a.length + b.length, site);
  return a.concat(b);
}

export function extend<T>(list: T[], items: T[], site: number): void {
  const added = items.length;
  checkLength(list.length + added, site);
  for (let i = 0; i < added; i++) list.push(items[i] as T);
}

export function insert<T>(list: T[], index: number, item: T, site: number): void {
  within(index, list.length + 1, site);
  room(list, site).splice(index, 0, item);
}

export function take<T>(list: T[], index: number, site: number): T {
  const item = list[index] ?? missing(site);
  const end = list.length - 1;
  if (end - index > SHORT_LIST) {
    if (index === 0) list.shift();
    else list.splice(index, 1);
    return item;
  }
  for (let i = index; i < end; i++) list[i] = list[i + 1] as T;
  list.pop();
  return item;
}

export function last<T>(list: T[], site: number): T {
  return list[list.length - 1] ?? missing(site);
}

export function find<T>(list: T[], item: T, site: number, equal: Equal<T>): number {
  spend(list.length, site);
  return list.findIndex((other) => equal(other, item, site));
}

export function remove<T>(list: T[], item: T, site: number, equal?: Equal<T>): void {
  take(list, equal ? find(list, item, site, equal) : list.indexOf(item), site);
}

export function count<T>(list: T[], item: T, site: number, equal?: Equal<T>): number {
  if (equal) spend(list.length, site);
  let found = 0;
  for (let i = 0; i < list.length; i++) {
    if (equal ? equal(list[i] as T, item, site) : list[i] === item) found++;
  }
  return found;
}

export function equalLists<T>(a: T[], b: T[], site: number, equal?: Equal<T>): boolean {
  if (a.length !== b.length) return false;
  spend(a.length, site);
  for (let i = 0; i < a.length; i++) {
    if (equal ? !equal(a[i] as T, b[i] as T, site) : a[i] !== b[i]) return false;
  }
  return true;
}

export function sum(list: number[], site: number): number {
  let total = 0;
  for (let i = 0; i < list.length; i++) total = fit(total + (list[i] as number), site);
  return total;
}

/** The first position of the largest item, or with `sign` -1 of the smallest. */
export function extremeAt(list: number[], sign: number, site: number): number {
  let best = list[0] ?? missing(site);
  let position = 0;
  for (let i = 1; i < list.length; i++) {
    const item = list[i] as number;
    if (sign > 0 ? item > best : item < best) {
      best = item;
      position = i;
    }
  }
  return position;
}

export function extreme(list: number[], sign: number, site: number): number {
  return list[extremeAt(list, sign, site)] as number;
}

export function sorted(list: number[], site: number): number[] {
  const result = list.slice();
  if (list.length > SHORT_LIST) {
    spend(50 * list.length, site);
    return result.sort((a, b) => a - b);
  }
  for (let i = 1; i < result.length; i++) {
    const item = result[i] as number;
    let j = i;
    for (; j > 0 && (result[j - 1] as number) > item; j--) result[j] = result[j - 1] as number;
    result[j] = item;
  }
  return result;
}

export function sortBy<T>(list: T[], keys: number[], site: number): T[] {
  if (list.length !== keys.length) fault("domain", site);
  spend(50 * list.length, site);
  const order = range(0, list.length, site);
  order.sort((a, b) => (keys[a] as number) - (keys[b] as number));
  return order.map((position) => list[position] as T);
}

/** `key` gives equal texts for equal items, where `===` cannot tell. */
export function unique<T>(list: T[], site: number, key?: (item: T, site: number) => string): T[] {
  if (!key && list.length <= SHORT_LIST) {
    const kept: T[] = [];
    for (const item of list) if (!kept.includes(item)) kept.push(item);
    return kept;
  }
  spend(50 * list.length, site);
  const seen = new Set<T | string>();
  return list.filter((item) => {
    const known = key ? key(item, site) : item;
    if (typeof known === "string") spend(known.length, site);
    return seen.size < seen.add(known).size;
  });
}

export function slice<T>(list: T[], start: number, end: number): T[] {
  return list.slice(Math.max(start, 0), Math.max(end, 0));
}
