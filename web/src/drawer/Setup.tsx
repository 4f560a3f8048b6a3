/** Seed, preset and params. A change replays the run's actions, as far as they stay legal. */

import type { ParamMeta } from "../kernel.ts";
import { parseSeed } from "../session/address.ts";
import type { Settings } from "../session/slot.ts";
import type { PaneProps } from "./pane.ts";

interface ParamProps {
  param: ParamMeta;
  value: number | boolean;
  set(value: number | boolean): void;
}

function Param({ param: { name, doc, min, max, value: usual }, value, set }: ParamProps) {
  const changed = value === usual ? undefined : "";
  if (typeof value === "boolean") {
    return (
      <label class="row" title={doc} data-changed={changed}>
        <span>{name}</span>
        <input type="checkbox" checked={value} onChange={() => set(!value)} />
      </label>
    );
  }
  const reach = Math.max(10, Math.abs(Number(usual)) * 3);
  const take = (event: Event) => set((event.currentTarget as HTMLInputElement).valueAsNumber);
  return (
    <div class="row" title={doc} data-changed={changed}>
      <span>{name}</span>
      <input
        type="range"
        aria-label={`${name} slider`}
        min={min ?? (Number(usual) < 0 ? -reach : 0)}
        max={max ?? reach}
        value={value}
        onInput={take}
      />
      <input type="number" aria-label={name} min={min} max={max} value={value} onChange={take} />
    </div>
  );
}

export function Setup({ session, attempt }: PaneProps) {
  const { meta } = session.spec;
  const { settings, game, origin } = session.run;
  const tune = (change: Partial<Settings>) =>
    attempt(() => {
      const moves = origin ? [] : [...session.run.actions, ...session.future];
      const position = origin ? 0 : session.run.actions.length;
      session.reset({ ...settings, ...change });
      session.future = moves;
      session.seek(position);
    });
  const reseed = (text: string) =>
    attempt(() => {
      const seed = parseSeed(text.trim());
      if (seed === null) throw new Error("A seed is a whole number from 0 to 2^53 − 1.");
      session.reset({ ...settings, seed });
    });
  return (
    <details open>
      <summary>Settings</summary>
      <label class="row">
        <span>Seed</span>
        <input
          inputMode="numeric"
          value={settings.seed}
          onChange={(event) => reseed(event.currentTarget.value)}
        />
      </label>
      {meta.presets.length > 0 && (
        <label class="row">
          <span>Preset</span>
          <select
            value={settings.preset ?? ""}
            onChange={(event) =>
              tune({ preset: event.currentTarget.value || undefined, params: undefined })
            }
          >
            <option value="">(none)</option>
            {meta.presets.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
      )}
      {meta.params.map((param) => (
        <Param
          key={param.name}
          param={param}
          value={game?.params[param.name] ?? param.value}
          set={(value) => tune({ params: { ...settings.params, [param.name]: value } })}
        />
      ))}
      <div class="row">
        <button type="button" onClick={() => attempt(() => session.reset(settings))}>
          Restart
        </button>
        <button type="button" onClick={() => tune({ preset: undefined, params: undefined })}>
          Default params
        </button>
      </div>
    </details>
  );
}
