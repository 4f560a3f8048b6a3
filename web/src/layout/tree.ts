/** The tree that the page draws: an evaluated `view`, or the default layout's. */

import type { View, ViewItem, ViewWidget } from "../kernel.ts";

/** A labelled value on a card of the default layout. */
export interface Fact {
  at: string;
  label: string;
  value: string;
}

export interface Item extends ViewItem {
  facts?: Fact[];
}

export interface Widget extends ViewWidget {
  widgets?: Widget[];
  items?: Item[];
  /** Whether the default layout wants cards rather than chips. */
  large?: boolean;
  /** On a board of the default layout: a button above each column. */
  heads?: Item[];
}

export interface Tree extends View {
  widgets: Widget[];
}

export function everyWidget(widgets: Widget[]): Widget[] {
  return widgets.flatMap((widget) => [widget, ...everyWidget(widget.widgets ?? [])]);
}
