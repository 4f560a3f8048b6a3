/** The private requests of the built-in hosts, and their replies. `run` is in replay.ts. */

import type { FaultCode, Problem } from "../runtime/errors.ts";
import type { Action, Json, JsonObject, Params, Question, Tone, View } from "../runtime/meta.ts";

export type LoadRequest = { spec?: Json; path?: string; files?: Record<string, string> };
export type LoadReply = { ok: true } | { errors: Problem[] };

/** Who plays, with which settings, and for how long. */
export interface Playing {
  params?: Params;
  policy?: string;
  /** A policy for each seat, in place of `policy`. */
  seats?: string[];
  max_steps?: number;
}

export interface Run {
  end: "over" | "unfinished" | "fault" | "gave_up" | "refused";
  steps: number;
  digest: string | null;
  /** Where the host gave up. */
  at?: string;
  /** The step whose action is illegal. */
  refused?: number;
  /** The CRC-32 of each step's action, events and full state. */
  hash?: number;
  /** The perceived values after each step. */
  perceived?: (number | null)[][];
}

export interface BatchRequest extends Playing {
  seeds?: number[];
  hash?: boolean;
}

export interface TraceRequest extends Playing {
  seed?: number;
  save?: string | JsonObject;
  /** Taken in place of a policy's choices. */
  actions?: Action[];
  /** The steps after which the run is saved and restored. */
  save_at?: number[];
  /** A long run of big states is traced in pages: the first step to show, and a page's size. */
  from?: number;
  max_chars?: number;
}

export interface Frame {
  action: Action | null;
  events: Json[][];
  full: JsonObject;
  digest: string;
  perceived?: (number | null)[];
}

export interface Trace extends Run {
  actions: Action[];
  save: string | null;
  frames: Frame[];
  /** Whether the page was full before the run ended. */
  more?: true;
}

export interface MeasureRequest extends Playing {
  base_seed?: number;
  start?: number;
  count?: number;
  target?: string;
  /** Asks for counts of values in place of the columns, which are far more to send. */
  counted?: boolean;
  ledger?: boolean;
  /** Asks for the actions of this many runs, from the first on. */
  sample?: number;
}

export interface RunFault {
  index: number;
  fault: FaultCode;
  at: string;
  step: number;
}

/** A resource's totals over all runs, as decimal text; `lines` has gains and losses by pointer. */
export interface Account {
  start: string;
  end: string;
  lines: Record<string, string[]>;
}

export interface Measures {
  /** A letter a run: `o`ver, `u`nfinished, at the `t`arget's end, `f`aulted or `g`iven up. */
  ends: string;
  steps?: number[];
  metrics?: Record<string, (number | null)[]>;
  counts?: Record<string, [values: number[], counts: number[]]>;
  faults: RunFault[];
  gave_up_at?: string;
  ledger?: Record<string, Account>;
  actions?: Action[][];
}

export interface RedealProblem extends Problem {
  /** A `leak` lets the search learn of secrets. The others make it play a game that is not this one. */
  kind: "observed" | "legal" | "invariant" | "fault" | "leak";
  seed: number;
  step: number;
  seat: number;
}

export interface Redeals {
  tried: number;
  problems: RedealProblem[];
}

export interface InspectRequest {
  seed?: number;
  params?: Params;
  actions?: Action[];
  refusals?: Action[];
  /** Who looks. The default is the seat to move, or 0. */
  seat?: number;
}

export interface Inspection {
  legal: Action[];
  feedback: [text: string | null, tone: Tone, size: number | null][];
  refusals: (string | null)[];
  metrics: Record<string, number | boolean | null>;
  view: View | null;
  /** The rest is there for a spec with `players` or `questions`. */
  mover?: number | null;
  question?: Question | null;
  scores?: number[];
  observed?: JsonObject;
}
