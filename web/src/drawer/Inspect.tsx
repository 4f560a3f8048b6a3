/** What a player never sees: rules tried, silent events, all state, the digest. */

import { digestOf } from "../api.ts";
import { actionText, canonical, type Json } from "../kernel.ts";
import { errorText } from "../session/places.ts";
import type { PaneProps } from "./pane.ts";

const LONGEST_VALUE = 2000;

function argsText(args: Record<string, Json>): string {
  return Object.entries(args)
    .map(([name, value]) => `${name}=${canonical(value)}`)
    .join(", ");
}

export function LastStep({ session: { run, source, spec } }: PaneProps) {
  const { actions, breakage } = run;
  const game = run.witness();
  const action = actions.at(-1);
  const rules = new Map(source.spec.rules?.map((rule) => [rule.id, rule]));
  return (
    <details open>
      <summary>Last step: {action ? actionText(spec, action) : "start"}</summary>
      {breakage && <p class="problem">{errorText(source, breakage)}</p>}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so keys must reach it */}
      <ol class="trace" tabIndex={0} aria-label="Rules tried and events">
        {game?._rules.map(({ id, on, args, fired }, index) => {
          const { when, stop } = rules.get(id) ?? {};
          return (
            <li key={index} data-tone={fired ? "green" : undefined}>
              <b>{id}</b> {fired ? "fired" : "did not fire"}
              {on && ` on ${on}(${argsText(args)})`}
              {fired && stop && ", and stopped the list"}
              <code>{when === undefined ? "always" : `${when} → ${fired}`}</code>
            </li>
          );
        })}
        {game?._events.map(({ name, args, text }, index) => (
          <li key={`event ${index}`} data-tone="blue">
            <b>emit {name}</b> {text}
            <code>{argsText(args)}</code>
          </li>
        ))}
      </ol>
    </details>
  );
}

function Values({ values }: { values: Record<string, Json> }) {
  return (
    <dl>
      {Object.entries(values).map(([name, value]) => {
        const text = JSON.stringify(value);
        return (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text}</dd>
          </div>
        );
      })}
    </dl>
  );
}

export function State({ session: { run } }: PaneProps) {
  let digest: string;
  try {
    digest = digestOf(run);
  } catch (error) {
    digest = (error as Error).message;
  }
  return (
    <details open>
      <summary>State and digest</summary>
      {run.game && <Values values={{ ...run.game.state, ...run.game.perceived() }} />}
      <code data-digest="">{digest}</code>
    </details>
  );
}
