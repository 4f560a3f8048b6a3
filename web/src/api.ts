/** `window.playspec`: how scripts drive the page. Names that begin with `_` are private. */

import { checksum } from "./checksum.ts";
import {
  type Action,
  actionText,
  createHandler,
  Fault,
  type Game,
  parseAction,
  type Spec,
} from "./kernel.ts";
import type { Run } from "./session/run.ts";
import type { Session } from "./session/session.ts";
import type { Settings } from "./session/slot.ts";

export function digestOf({ game, breakage }: Run): string {
  if (breakage instanceof Fault) return breakage.digest();
  if (!game) throw breakage;
  return game.digest();
}

export function createApi(spec: Spec, session: () => Session) {
  const handle = createHandler({ name: "web", spec, checksum });

  function game(): Game {
    const { run } = session();
    if (!run.game) throw run.breakage;
    return run.game;
  }

  return {
    reset({ seed, params, preset, seats }: Partial<Settings> = {}): void {
      session().reset({ seed: seed ?? spec.meta.seed, params, preset, seats });
      game();
    },
    legal: (): string[] =>
      session()
        .run.legal()
        .map((action) => actionText(spec, action)),
    act(action: string | Action, ...args: (number | boolean | string)[]) {
      if (session().catchUp()) throw new Error("another tab has moved this game on");
      if (typeof action !== "string") return session().act(action);
      return session().act(action.includes("(") ? parseAction(spec, action) : [action, ...args]);
    },
    state: () => game().state,
    digest: (): string => digestOf(session().run),
    _save: (): string | null => (session().run.breakage ? null : game().save()),
    _request: (line: string): string => JSON.stringify(handle(JSON.parse(line))),
  };
}
