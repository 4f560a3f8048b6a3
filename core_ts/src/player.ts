/** All that plays a spec once it is compiled. Nothing here reads a spec or needs `eval`. */

import * as runtime from "./runtime/index.ts";
import type { Spec } from "./runtime/machine.ts";

export * from "./api.ts";
export { NOT_POSSIBLE } from "./game/actions.ts";
export { createHandler } from "./host/handler.ts";
export { MAX_STEPS } from "./runtime/machine.ts";
export type * from "./runtime/meta.ts";
export { canonical } from "./runtime/texts.ts";

/** The value of the expression that the compiler writes. */
export type Compiled = (library: typeof runtime) => Spec;

export function link(compiled: Compiled): Spec {
  return compiled(runtime);
}
