/** Checks params, presets, and the settings that scenarios and targets make. */

import { paramProblem } from "../../game/settings.ts";
import { named } from "../../game/values.ts";
import type { ParamMeta, Params } from "../../runtime/meta.ts";
import type { Model } from "../model.ts";
import type { Entry } from "../read/entry.ts";
import { BOOL, INT } from "../types.ts";
import type { Names } from "./scope.ts";

export type Tuning = Pick<Model, "params" | "presets">;

export function declareParam(names: Names, name: string, entry: Entry): ParamMeta {
  const fields = entry.shortOr("value", ["min", "max", "follows_spec"]);
  const { value, min, max, doc } = fields;
  const param: ParamMeta = { name, value: value.intOrBool() };
  const isBool = typeof param.value === "boolean";
  if (isBool) (min ?? max)?.fail("a bool param has no bounds");
  if (min) param.min = min.int();
  if (max) param.max = max.int();
  if (fields.follows_spec?.bool()) param.followsSpec = true;
  if (doc) param.doc = doc.text();
  const problem = paramProblem([param], name, param.value);
  if (problem) entry.fail(problem);
  names.define(name, entry.at, { kind: "param", type: isBool ? BOOL : INT });
  return param;
}

export function checkSettings(params: ParamMeta[], settings: Entry | undefined): Params {
  const pairs = (settings?.members("free") ?? []).map(([name, entry]) => {
    const problem = paramProblem(params, name, entry.value);
    return problem ? entry.fail(problem) : [name, entry.intOrBool()];
  });
  return Object.fromEntries(pairs);
}

/** The params of a preset, then those set beside it. */
export function checkTuning({ params, presets }: Tuning, preset?: Entry, settings?: Entry): Params {
  const base = preset && (named(presets, preset.text()) ?? preset.fail("there is no such preset"));
  return { ...base?.params, ...checkSettings(params, settings) };
}
