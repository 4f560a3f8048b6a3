/** Steps back and forward, and lets a policy play. */

import { useEffect, useState } from "preact/hooks";
import { MAX_STEPS } from "../kernel.ts";
import { Hint } from "./Hint.tsx";
import type { PaneProps } from "./pane.ts";
import { useChoice } from "./place.ts";

const WATCH_MS = 500;
/** "To the end" gives the page back after this long, for a game that has no end. */
const RUSH_MS = 3000;

export function Timeline({ session, attempt }: PaneProps) {
  const { policies } = session.spec.meta;
  const [policy, setPolicy] = useChoice("policy", ["default", ...policies]);
  const [watching, setWatching] = useState(false);
  const { run, future, earlier } = session;
  const position = run.actions.length;
  const open = run.legal().length > 0;
  const seek = (count: number) => attempt(() => session.seek(count));
  const step = () => attempt(() => run.game && session.act(run.game.choose(policy)));
  const rush = () =>
    attempt(() =>
      session.rush((run) => {
        const until = performance.now() + RUSH_MS;
        while (run.game && !run.game.over && run.steps < MAX_STEPS && performance.now() < until) {
          run.act(run.game.choose(policy));
        }
      }),
    );
  useEffect(() => {
    if (!watching) return;
    const timer = setTimeout(() => (open && step()) || setWatching(false), WATCH_MS);
    return () => clearTimeout(timer);
  }, [watching, session.beat, session.epoch, policy]);

  return (
    <details open>
      <summary>
        Step {run.steps}
        {future.length > 0 && ` of ${run.steps + future.length}`}
      </summary>
      <div class="row">
        <button type="button" disabled={position === 0} onClick={() => seek(position - 1)}>
          Back
        </button>
        <input
          type="range"
          aria-label="Step"
          min={0}
          max={position + future.length}
          value={position}
          onInput={(event) => seek(event.currentTarget.valueAsNumber)}
        />
        <button type="button" disabled={future.length === 0} onClick={() => seek(position + 1)}>
          Forward
        </button>
      </div>
      {earlier && (
        <div class="row">
          <button type="button" onClick={() => attempt(() => session.recall())}>
            Earlier moves ({earlier.moves.length})
          </button>
        </div>
      )}
      <label class="row">
        <span>Policy</span>
        <select value={policy} onChange={(event) => setPolicy(event.currentTarget.value)}>
          {policies.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </label>
      <div class="row">
        <button type="button" disabled={!open} onClick={step}>
          One step
        </button>
        <button type="button" disabled={!open} onClick={() => setWatching(!watching)}>
          {watching ? "Pause" : "Watch"}
        </button>
        <button type="button" disabled={!open} onClick={rush}>
          To the end
        </button>
      </div>
      {!session.spec.meta.hasPlayers && <Hint session={session} attempt={attempt} />}
    </details>
  );
}
