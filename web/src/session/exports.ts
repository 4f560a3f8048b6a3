/** The run so far, as a log, a replay for `playspec run --replay`, or a scenario for the spec. */

import { digestOf } from "../api.ts";
import { actionText, canonical, Fault, type JsonObject } from "../kernel.ts";
import { paramsBeneath } from "./line.ts";
import { Run } from "./run.ts";

function replayOf({ spec, settings, game, actions }: Run): JsonObject {
  return {
    format: "playspec-replay/1",
    spec: spec.meta.id,
    version: spec.meta.version,
    seed: settings.seed,
    params: game?.params ?? { ...paramsBeneath(spec, settings.preset), ...settings.params },
    actions,
  };
}

export function replayText(run: Run): string {
  return canonical(replayOf(run));
}

export function logText(run: Run): string {
  const { spec, settings, origin, actions, game, breakage } = run;
  if (!game) {
    const result = breakage instanceof Fault && { digest: breakage.digest() };
    return canonical({ ...replayOf(run), ...result });
  }
  // After a reload the game on screen knows only its actions since then.
  const whole = new Run(spec, settings, origin).follow(actions).game;
  const leadsHere = whole?.steps === game.steps && canonical(whole.state) === canonical(game.state);
  return (leadsHere ? whole : game).log();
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
