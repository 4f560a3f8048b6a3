/** The designer's drawer, opened by `#dev` in the address. */

import { useState } from "preact/hooks";
import { download } from "../download.ts";
import { logText, replayText, scenarioText } from "../session/exports.ts";
import { errorText } from "../session/places.ts";
import type { Session } from "../session/session.ts";
import { LastStep, State } from "./Inspect.tsx";
import type { PaneProps } from "./pane.ts";
import { useChoice, useKeptPlace } from "./place.ts";
import { Setup } from "./Setup.tsx";
import { Timeline } from "./Timeline.tsx";

const EXPORTS = { Replay: replayText, Log: logText, Scenario: scenarioText };

function Export({ session: { run, spec } }: PaneProps) {
  const kinds = run.origin ? (["Log"] as const) : (["Replay", "Log", "Scenario"] as const);
  const [kind, setKind] = useChoice("export", [null, ...kinds]);
  let text = "";
  try {
    text = kind ? EXPORTS[kind](run) : "";
  } catch (error) {
    text = (error as Error).message;
  }
  return (
    <details open>
      <summary>Export</summary>
      {run.origin && <p>This run began at a save. Restart to export a replay or a scenario.</p>}
      <div class="row">
        {kinds.map((name) => (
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
      {kind && (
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
      setProblem(errorText(session.source, error));
      return false;
    }
  }
  useKeptPlace();
  const { halt } = session;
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
      {halt && (
        <p class="halt" role="status" data-tone="yellow">
          {halt}
        </p>
      )}
    </aside>
  );
}
