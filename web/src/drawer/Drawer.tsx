/** The designer's drawer, opened by `#dev` in the address. */

import { useState } from "preact/hooks";
import { download } from "../download.ts";
import type { Session } from "../session/session.ts";
import { replayText, scenarioText } from "./exports.ts";
import { LastStep, State } from "./Inspect.tsx";
import type { PaneProps } from "./pane.ts";
import { Setup } from "./Setup.tsx";
import { Timeline } from "./Timeline.tsx";

const EXPORTS = { Replay: replayText, Scenario: scenarioText };

function Export({ session: { run, spec } }: PaneProps) {
  const [kind, setKind] = useState<keyof typeof EXPORTS | null>(null);
  let text = "";
  try {
    text = kind ? EXPORTS[kind](run) : "";
  } catch (error) {
    text = (error as Error).message;
  }
  return (
    <details open>
      <summary>Export</summary>
      {run.origin ? (
        <p>This run began in another build, so it cannot be replayed. Restart to export one.</p>
      ) : (
        <div class="row">
          {(["Replay", "Scenario"] as const).map((name) => (
            <button key={name} type="button" onClick={() => setKind(name)}>
              {name}
            </button>
          ))}
          <button
            type="button"
            disabled={!kind}
            onClick={() => download(`${spec.meta.id}.${kind?.toLowerCase()}.json`, text)}
          >
            Download
          </button>
        </div>
      )}
      {kind && !run.origin && (
        <textarea
          readOnly
          rows={7}
          aria-label={`${kind} text`}
          value={text}
          onFocus={(event) => event.currentTarget.select()}
        />
      )}
    </details>
  );
}

export function Drawer({ session }: { session: Session }) {
  const [problem, setProblem] = useState<string | null>(null);
  function attempt(work: () => unknown): boolean {
    try {
      work();
      setProblem(null);
      return true;
    } catch (error) {
      setProblem((error as Error).message);
      return false;
    }
  }
  const pane = { session, attempt };
  return (
    <aside class="drawer" aria-label="Designer's drawer" lang="en">
      {problem && (
        <p class="problem" role="alert">
          {problem}
        </p>
      )}
      <Timeline {...pane} />
      <LastStep {...pane} />
      <Setup {...pane} />
      <State {...pane} />
      <Export {...pane} />
    </aside>
  );
}
