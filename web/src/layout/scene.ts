/** Everything that one drawing of the page needs, read from the run once. */

import { type Action, actionText, type Game, GaveUp } from "../kernel.ts";
import type { Session } from "../session/session.ts";
import { DefaultLayout } from "./default.ts";
import { Looks } from "./looks.ts";
import { everyWidget, offeredActions, type Tree, type Widget } from "./tree.ts";

export interface Scene {
  tree: Tree;
  /** Legal actions by their text. */
  legal: Map<string, Action>;
  /** The legal actions that no item offers, and the widget that lists them. */
  leftover: { actions: Map<string, Action>; widget: Widget };
  looks: Looks | null;
}

const looksOfGame = new WeakMap<Game, Looks>();
let defaultLayout: DefaultLayout | undefined;

function looksOf(game: Game): Looks {
  const looks = looksOfGame.get(game) ?? new Looks(game);
  looksOfGame.set(game, looks);
  return looks;
}

function treeOf({ spec, source, run: { game } }: Session): Tree {
  if (!game) return { widgets: [] };
  try {
    const view = game._view();
    if (view) return view;
    defaultLayout ??= new DefaultLayout(spec, source.spec);
    return { help: spec.meta.doc, widgets: defaultLayout.widgets(game, looksOf(game)) };
  } catch (error) {
    if (!(error instanceof GaveUp)) throw error;
    return { widgets: [{ type: "error", at: error.at }] };
  }
}

export function sceneOf(session: Session): Scene {
  const { spec, run } = session;
  const legal = new Map(run.legal().map((action) => [actionText(spec, action), action]));
  const tree = treeOf(session);
  const offered = offeredActions(tree.widgets);
  const actions = new Map([...legal].filter(([text]) => !offered.has(text)));
  let widget = everyWidget(tree.widgets).find(({ type, items }) => type === "actions" && !items);
  if (!widget) {
    // The safety net: whatever a view forgets, a legal action has something to click.
    widget = { type: "actions", at: "/verbs" };
    tree.widgets.push(widget);
  }
  return { tree, legal, leftover: { actions, widget }, looks: run.game && looksOf(run.game) };
}
