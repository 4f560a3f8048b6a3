/** Checks the settings of a run, and binds a spec to its params. */

import { reject } from "../runtime/errors.ts";
import { endingOf, type Machine, type Spec } from "../runtime/machine.ts";
import type { Meta, ParamMeta, Params } from "../runtime/meta.ts";
import { startMeter } from "../runtime/meter.ts";
import { MAX_SEATS } from "../runtime/turns.ts";
import { isObject, named } from "./values.ts";

const MAX_METRIC_RANGE = 1000;

export function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

export function checkSeed(seed: unknown): number {
  return isCount(seed) ? seed + 0 : reject("", "a seed is an int from 0 to 2^53 - 1");
}

/** Why a param may not take this value, if it may not. */
export function paramProblem(params: ParamMeta[], name: string, value: unknown): string | null {
  const param = named(params, name);
  if (!param) return `there is no param ${JSON.stringify(name)}`;
  if (typeof param.value === "boolean") {
    return typeof value === "boolean" ? null : `param ${name} is true or false`;
  }
  if (typeof value !== "number" || !Number.isSafeInteger(value)) return `param ${name} is an int`;
  if (value < (param.min ?? value)) return `param ${name} is at least ${param.min}`;
  if (value > (param.max ?? value)) return `param ${name} is at most ${param.max}`;
  return null;
}

/** All params: their defaults, then the preset's, then those given. */
export function resolveParams(meta: Meta, given: unknown, preset?: unknown): Params {
  const params: Params = {};
  for (const { name, value } of meta.params) params[name] = value;
  if (preset !== undefined && preset !== null) {
    const found = named(meta.presets, preset);
    if (!found) reject("/presets", `there is no preset ${JSON.stringify(preset)}`);
    Object.assign(params, found.params);
  }
  if (given === undefined || given === null) return params;
  if (!isObject(given)) reject("/params", "params are an object of names and values");
  for (const [name, value] of Object.entries(given)) {
    const problem = paramProblem(meta.params, name, value);
    if (problem) reject("/params", problem);
    params[name] = value === 0 ? 0 : (value as number | boolean);
  }
  return params;
}

function checkCounts(machine: Machine): Machine {
  const { seats } = machine;
  if (seats < 1 || seats > MAX_SEATS)
    reject("/players/count", `the count of seats is ${seats}, not from 1 to ${MAX_SEATS}`);
  if (machine.searchDepth() < 1) reject("/search/depth", "the depth is at least 1");
  for (const { name } of machine.spec.meta.metrics.filter(({ ranged }) => ranged)) {
    if ((machine.readout(`/metrics/${name}`) as number[]).length > MAX_METRIC_RANGE)
      reject(`/metrics/${name}/for`, "the range of a metric has at most 1,000 values");
  }
  return machine;
}

function computeConstants(spec: Spec, params: Params): Machine {
  startMeter();
  try {
    return spec.create(params);
  } catch (error) {
    const ending = endingOf(spec, error, 0);
    const cause = "code" in ending ? `faults (${ending.code})` : "needs too much time or memory";
    return reject(ending.at, `a start value or cell ${cause}`);
  }
}

/** For each spec, a machine that never plays and holds the constants of the params used last. */
const lastBound = new WeakMap<Spec, Machine>();

/** A new machine for a whole set of params. */
export function bind(spec: Spec, params: Params): Machine {
  let origin = lastBound.get(spec);
  if (!origin || spec.meta.params.some(({ name }) => params[name] !== origin?.params[name])) {
    origin = checkCounts(computeConstants(spec, params));
    lastBound.set(spec, origin);
  }
  return origin.sibling();
}

/** Finds the faults in constants that the default params or a preset would meet. */
export function bindPresets(spec: Spec): void {
  bind(spec, resolveParams(spec.meta, null));
  for (const { name } of spec.meta.presets) bind(spec, resolveParams(spec.meta, null, name));
}
