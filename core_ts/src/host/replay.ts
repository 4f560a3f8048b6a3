/** The `run` request, which every port answers: given actions, played from a seed. */

import { writeMove } from "../game/actions.ts";
import { bind, checkSeed, resolveParams } from "../game/settings.ts";
import { Fault, type FaultCode } from "../runtime/errors.ts";
import type { Machine, Spec } from "../runtime/machine.ts";
import type { Action, Params } from "../runtime/meta.ts";
import { startMeter } from "../runtime/meter.ts";

export interface RunRequest {
  seed?: number;
  params?: Params;
  actions?: Action[];
  /** Asks for the digest after each step. */
  trace?: boolean;
}

export type RunReply = { trace?: string[] } & (
  | { digest: string }
  | { refused: number }
  | { fault: FaultCode; step: number; at: string }
  | { error: string; step: number }
);

/** Puts a JSON action in the machine, and says whether it is legal. */
export function offer(machine: Machine, action: unknown): boolean {
  if (!writeMove(machine.spec.meta, action, machine.move) || machine.over) return false;
  startMeter();
  return machine.allows();
}

/** The digest in the middle of a run, where a fault in it is shown and ends nothing. */
export function passingDigest(machine: Machine): string {
  try {
    return machine.digestJson();
  } catch (error) {
    const ending = machine.ending(error);
    if (ending instanceof Fault) return ending.digest();
    throw ending;
  }
}

export function replayActions(spec: Spec, request: RunRequest): RunReply {
  const machine = bind(spec, resolveParams(spec.meta, request.params));
  const seed = checkSeed(request.seed ?? spec.meta.seed);
  const trace: string[] = [];
  const traced = request.trace ? { trace } : {};
  try {
    machine.begin(seed);
    for (const action of request.actions ?? []) {
      if (request.trace) trace.push(passingDigest(machine));
      if (!offer(machine, action)) return { refused: machine.steps + 1, ...traced };
      machine.step();
    }
    if (request.trace) trace.push(passingDigest(machine));
    return { digest: machine.digestJson(), ...traced };
  } catch (error) {
    const ending = machine.ending(error);
    if (ending instanceof Fault)
      return { fault: ending.code, step: ending.step, at: ending.at, ...traced };
    return { error: ending.message, step: machine.steps };
  }
}
