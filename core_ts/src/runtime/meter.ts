/** Gives up on a step that would hang the host or fill its memory. Steps never interleave. */

import { Trap } from "./errors.ts";

const MAX_PASSES = 400_000_000;
const MAX_MILLISECONDS = 20_000;
/** Memory is counted in words of eight bytes; a list or record takes some beyond its items. */
const MAX_WORDS_IN_STEP = 85_000_000;
const MAX_WORDS_IN_STATE = 85_000_000;
const HEADER_WORDS = 6;
const PASSES_PER_AUDIT = 1024;
const WORK_PER_AUDIT = 1_000_000;
const WORDS_PER_AUDIT = 4_000_000;
const MILLISECONDS_PER_HEAP_CHECK = 20;
const LONG_TEXT = 1000;
const MAX_HEAP_BYTES = 700_000_000;

const meter = {
  passesLeft: PASSES_PER_AUDIT,
  workLeft: WORK_PER_AUDIT,
  wordsLeft: WORDS_PER_AUDIT,
  /** Whether an audit has run in this step; only then do the next three mean anything. */
  audited: false,
  passes: 0,
  words: 0,
  deadline: 0,
  nextHeapCheck: 0,
  wordsSinceWeighing: 0,
  site: 0,
  lastUnit: 0,
};

let heapExceeds: ((bytes: number) => boolean) | null = null;

/**
 * Lets a host that can see its own heap say whether it is full. Without that, all that a step
 * stores inside lists counts against it, even what it has dropped again.
 */
export function watchHeap(exceeds: (bytes: number) => boolean): void {
  heapExceeds = exceeds;
}

export function startMeter(): void {
  meter.audited = false;
}

/** The site that was audited last: the best guess at a line when the engine itself runs out. */
export function lastAuditedSite(): number | null {
  return meter.audited ? meter.site : null;
}

export function giveUp(site: number): never {
  throw new Trap("gave_up", site);
}

function audit(site: number): void {
  meter.site = site;
  if (meter.audited) {
    const now = Date.now();
    if (now > meter.deadline) giveUp(site);
    if (now < meter.nextHeapCheck) return;
    meter.nextHeapCheck = now + MILLISECONDS_PER_HEAP_CHECK;
    if (heapExceeds?.(MAX_HEAP_BYTES)) giveUp(site);
    return;
  }
  meter.audited = true;
  meter.passes = 0;
  meter.words = 0;
  meter.deadline = Date.now() + MAX_MILLISECONDS;
}

function auditPasses(site: number): void {
  meter.passesLeft = PASSES_PER_AUDIT;
  audit(site);
  meter.passes += PASSES_PER_AUDIT;
  if (meter.passes > MAX_PASSES) giveUp(site);
}

/** Counts one pass of a loop. */
export function tick(site: number): void {
  if (--meter.passesLeft < 0) auditPasses(site);
}

/** Counts an operation that takes about as long as `work` passes. */
export function spend(work: number, site: number): void {
  meter.workLeft -= work;
  if (meter.workLeft >= 0) return;
  meter.workLeft = WORK_PER_AUDIT;
  audit(site);
}

export function reserve(words: number, site: number): void {
  meter.wordsLeft -= words;
  if (meter.wordsLeft >= 0) return;
  const taken = WORDS_PER_AUDIT - meter.wordsLeft;
  meter.wordsLeft = WORDS_PER_AUDIT;
  audit(site);
  meter.words += taken;
  meter.wordsSinceWeighing += taken;
  if (heapExceeds ? heapExceeds(MAX_HEAP_BYTES) : meter.words > MAX_WORDS_IN_STEP) giveUp(site);
}

/** Engines join texts lazily. Reading one makes it take its room now, and frees its pieces. */
export function solidify(text: string): string {
  meter.lastUnit = text.charCodeAt(0);
  return text;
}

function wordsOf(value: unknown, deep: boolean): number {
  if (typeof value === "string") return value.length >> 2;
  if (typeof value !== "object") return 0;
  let words = HEADER_WORDS;
  if (Array.isArray(value)) {
    words += value.length;
    if (deep) for (const item of value) words += wordsOf(item, deep);
    return words;
  }
  const record = value as Record<string, unknown>;
  for (const field in record) words += 1 + wordsOf(record[field], deep);
  return words;
}

/**
 * Counts a value on its way into a list or map. Lists are short, so only nesting can fill memory;
 * what the value's own lists hold was counted on its way into them.
 */
export function hold<T>(value: T, site: number): T {
  if (typeof value === "string" && value.length > LONG_TEXT) solidify(value);
  reserve(wordsOf(value, false), site);
  return value;
}

export function isWeighingDue(): boolean {
  return meter.wordsSinceWeighing > MAX_WORDS_IN_STATE / 4;
}

/** Gives up on a state that has grown too large over many steps. */
export function weigh(state: unknown[]): void {
  meter.wordsSinceWeighing = 0;
  if (!heapExceeds && wordsOf(state, true) > MAX_WORDS_IN_STATE) giveUp(meter.site);
}
