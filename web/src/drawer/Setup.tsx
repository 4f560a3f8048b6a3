/** Seed, preset and params. A change replays the run's actions, as far as they stay legal. */

import type { ParamMeta } from "../kernel.ts";
import { parseSeed } from "../session/address.ts";
import { paramsBeneath } from "../session/line.ts";
import type { Settings } from "../session/slot.ts";
import type { PaneProps } from "./pane.ts";

interface ParamProps {
  param: ParamMeta;
  value: number | boolean;
  /** Its value in the spec, under the preset. */
  beneath: number | boolean;
  set(value: number | boolean): void;
}

function Param({ param: { name, doc, min, max, value: usual }, value, beneath, set }: ParamProps) {
  const changed = value === beneath ? undefined : "";
  // It keeps its room while there is no override, so that no slider moves under the hand.
  const undo = (
    <button
      type="button"
      class="undo"
      aria-label={`Drop the override, and use ${beneath}`}
      title={`Overridden. The spec says ${beneath}.`}
      onClick={() => set(beneath)}
    >
      ↺ {String(beneath)}
    </button>
  );
  if (typeof value === "boolean") {
    return (
      <div class="row" title={doc} data-changed={changed}>
        <span>{name}</span>
        <input type="checkbox" aria-label={name} checked={value} onChange={() => set(!value)} />
        {undo}
      </div>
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
      {undo}
    </div>
  );
}

export function Setup({ session, attempt }: PaneProps) {
  const { meta } = session.spec;
  const { settings, game } = session.run;
  const beneath = paramsBeneath(session.spec, settings.preset);
  const values = game?.params ?? { ...beneath, ...settings.params };
  const tune = (change: Partial<Settings>) => attempt(() => session.tune(change));
  const override = (name: string, value: number | boolean) => {
    const wanted = Object.entries({ ...values, [name]: value });
    tune({ params: Object.fromEntries(wanted.filter(([key, it]) => it !== beneath[key])) });
  };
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
          value={values[param.name] ?? param.value}
          beneath={beneath[param.name] ?? param.value}
          set={(value) => override(param.name, value)}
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
