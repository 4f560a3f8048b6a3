/** Where on the screen each top-level widget goes. */

import type { Scene } from "./scene.ts";
import type { Widget } from "./tree.ts";

/** More would leave a phone no room for the table. */
const DOCKED_BUTTONS = 8;
/** With fewer widgets beside it, a board stays in their column. */
const BESIDE_A_BOARD = 3;

export function regionsOf({ tree, leftover }: Scene, isWide: boolean) {
  const logs = tree.widgets.filter(({ type }) => type === "log");
  const rest = tree.widgets.filter(({ type }) => type !== "log");
  const isFewButtons = (widget: Widget) =>
    widget.type === "actions" && (widget !== leftover.widget || leftover.steps.length === 0);
  // The last buttons stay at the foot of the screen, where nothing above can move them.
  const dock: Widget[] = [];
  let room = DOCKED_BUTTONS;
  for (const widget of [...rest].reverse()) {
    const count = widget === leftover.widget ? leftover.plain.length : (widget.items?.length ?? 0);
    if (isFewButtons(widget) && count <= room) {
      dock.unshift(widget);
      room -= count;
    } else if (room < DOCKED_BUTTONS) break;
  }
  const table = rest.filter((widget) => !dock.includes(widget));
  const board = isWide && table.length > BESIDE_A_BOARD && table.find((it) => it.type === "grid");
  return { logs, dock, board: board || null, table: table.filter((widget) => widget !== board) };
}
