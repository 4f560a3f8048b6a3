/** The `run` request, which every port answers: given actions, played from a seed. */

import { toMove } from "../game/actions.ts";
import { checkSeed } from "../game/settings.ts";
import { Fault } from "../runtime/errors.ts";
import type { Machine } from "../runtime/machine.ts";
import { startMeter } from "../runtime/meter.ts";
import { listField, type Reply, type Request } from "./requests.ts";

/** Puts a JSON action in the machine, and says whether it is legal. */
export function offer(machine: Machine, action: unknown): boolean {
  const move = toMove(machine.spec.meta, action);
  if (!move || machine.over) return false;
  startMeter();
  machine.setMove(move);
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

export function replayActions(machine: Machine, request: Request): Reply {
  const seed = checkSeed(request.seed ?? machine.spec.meta.seed);
  const actions = listField(request, "actions", []);
  const trace: string[] = [];
  const traced = request.trace ? { trace } : {};
  try {
    machine.begin(seed);
    for (const action of actions) {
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
