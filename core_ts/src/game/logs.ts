/** Replays, and logs: replays that also say what came of them, and may begin at a save. */

import { Fault, GaveUp, orNull } from "../runtime/errors.ts";
import type { Machine } from "../runtime/machine.ts";
import type { JsonObject } from "../runtime/meta.ts";
import { startMeter } from "../runtime/meter.ts";
import { toActions } from "./actions.ts";
import { writeSave } from "./saves.ts";

const MAX_TRACE_CHARS = 4_000_000;

export function replayOf(machine: Machine, moves: number[]): JsonObject {
  const { id, version } = machine.spec.meta;
  const { seed, params } = machine;
  const actions = toActions(machine, moves, moves.length);
  return { format: "playspec-replay/1", spec: id, version, seed, params, actions };
}

function digestOrNull(machine: Machine): string | null {
  startMeter();
  return orNull(() => machine.digestJson());
}

/** The digests of some moves, which a machine at their start takes. */
function resultsOf(twin: Machine, moves: number[]): JsonObject {
  const trace = [digestOrNull(twin)];
  let chars = 0;
  let digest: string | null;
  try {
    for (let i = 0; i * twin.move.length < moves.length; i++) {
      twin.pickMove(moves, i);
      startMeter();
      twin.allows(); // A guard may be what faulted.
      twin.step();
      if (chars > MAX_TRACE_CHARS) continue;
      const reached = digestOrNull(twin);
      trace.push(reached);
      // A character counts once, even if it takes two code units.
      chars += reached?.replace(/[\udc00-\udfff]/g, "").length ?? 0;
    }
    startMeter();
    // A policy's fault is no result of the actions, and is left out.
    digest = twin.over ? twin.digestJson() : digestOrNull(twin);
  } catch (error) {
    const ending = twin.ending(error);
    if (!(ending instanceof Fault)) throw ending;
    digest = ending.digest();
  }
  return { ...(digest !== null && { digest }), ...(chars <= MAX_TRACE_CHARS && { trace }) };
}

/** The moves are played again on a copy, so a game that is never logged pays nothing for it. */
export function logOf(
  machine: Machine,
  start: Machine | null,
  moves: number[],
  ending: Fault | GaveUp | null,
): JsonObject {
  const log = replayOf(machine, moves);
  if (start) log.from = JSON.parse(writeSave(start));
  if (ending instanceof GaveUp) return log;
  const twin = start?.clone() ?? machine.sibling();
  if (!start) twin.begin(machine.seed);
  return { ...log, ...resultsOf(twin, moves) };
}
