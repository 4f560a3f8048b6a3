/** The protocol of a port, for one compiled spec. */

import { isObject } from "../game/values.ts";
import type { Spec } from "../runtime/machine.ts";
import { type RunRequest, replayActions } from "./replay.ts";
import { answer, answerLine, type Commands } from "./requests.ts";

/** Answers one request line of `playspec check --host` with one reply line. */
export function answerAsPort(spec: Spec, line: string): string {
  const { id } = spec.meta;
  const commands: Commands = {
    hello: () => ({ protocol: 1, name: `${id}-typescript`, can: ["refuse"] }),
    load: (request: { spec?: unknown }) =>
      isObject(request.spec) && request.spec.id !== id
        ? { skip: `this module plays only ${id}` }
        : { ok: true },
    run: (request: RunRequest) => replayActions(spec, request),
  };
  return answerLine((request) => answer(commands, request), line);
}
