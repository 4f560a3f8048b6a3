/** From the text of a spec to a Spec that can be played. */

import { compileExpression } from "./compiler/program.ts";
import { checkSpec } from "./front/check/spec.ts";
import type { Model } from "./front/model.ts";
import { flatten, type Read } from "./front/read/flatten.ts";
import { link, type Spec } from "./player.ts";
import { reject } from "./runtime/errors.ts";

export interface LoadOptions {
  /** Fetches an `extends` base or an included part, by its path joined to the folder of `path`. */
  read?: Read | undefined;
  /** Where the spec itself is, with `/` between folders. */
  path?: string | undefined;
}

export function readModel(
  text: string,
  { read, path = "play_spec.json" }: LoadOptions = {},
): Model {
  return checkSpec(flatten(text, path, read ?? noReader));
}

function noReader(): never {
  throw new Error("load was given no read function");
}

export function buildSpec(model: Model, options: { ledger?: boolean } = {}): Spec {
  try {
    return link(new Function(`return ${compileExpression(model, options)}`)());
  } catch (error) {
    // Such as a verb with a thousand arguments, whose loops nest deeper than the engine parses.
    if (error instanceof RangeError) reject("", `too large for this engine: ${error.message}`);
    throw error;
  }
}

/** Checks and compiles a spec. Throws SpecError at its first mistake. */
export function load(text: string, options: LoadOptions = {}): Spec {
  return buildSpec(readModel(text, options));
}
