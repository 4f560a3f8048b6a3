/** The run so far, as a file for `playspec run --replay` or a scenario for the spec. */

import { digestOf } from "../api.ts";
import { actionText, canonical, Fault, type JsonObject } from "../kernel.ts";
import type { Run } from "../session/run.ts";

export function replayText({ spec: { meta }, settings, game, actions }: Run): string {
  return canonical({
    format: "playspec-replay/1",
    spec: meta.id,
    version: meta.version,
    seed: settings.seed,
    params: game?.params ?? { ...presetParams(meta.presets, settings.preset), ...settings.params },
    actions,
  });
}

function presetParams(presets: Run["spec"]["meta"]["presets"], name?: string) {
  return presets.find((preset) => preset.name === name)?.params;
}

export function scenarioText(run: Run): string {
  const { seed, preset, params = {} } = run.settings;
  const scenario: JsonObject = { id: `seed_${seed}_step_${run.steps}`, seed };
  if (preset) scenario.preset = preset;
  if (Object.keys(params).length > 0) scenario.params = params;
  scenario.play = run.actions.map((action) => actionText(run.spec, action));
  // A fault in a guard ends a run only when that action is tried, so a scenario does not meet it.
  const fault = run.game ? run.game.fault : run.breakage;
  if (fault instanceof Fault) scenario.fault = fault.code;
  else if (!run.breakage) scenario.digest = JSON.parse(digestOf(run));
  const lines = Object.entries(scenario).map(
    ([key, value]) => `  "${key}": ${JSON.stringify(value)}`,
  );
  return `{\n${lines.join(",\n")}\n}`;
}
