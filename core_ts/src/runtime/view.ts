/** What a compiled `view` needs. */

import { orNull } from "./errors.ts";
import type { ViewWidget } from "./meta.ts";

/** Adds the widgets that `build` makes, or an error in their place if it faults. */
export function addWidgets(
  widgets: ViewWidget[],
  at: string,
  build: (made: ViewWidget[]) => void,
): void {
  const made: ViewWidget[] = [];
  if (orNull(() => build(made)) === null) widgets.push({ type: "error", at });
  else for (const widget of made) widgets.push(widget);
}
