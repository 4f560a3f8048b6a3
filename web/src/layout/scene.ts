/** Everything that one drawing of the page needs, read from the run once, for one seat. */

import { type Action, actionText, type Game, GaveUp } from "../kernel.ts";
import { linesOf, recentLines } from "../seats/news.ts";
import type { Seating } from "../seats/seating.ts";
import type { Session } from "../session/session.ts";
import type { LogLine } from "../session/slot.ts";
import { humanize } from "../words.ts";
import { DefaultLayout } from "./default.ts";
import { Looks } from "./looks.ts";
import { picksOf, type Step, stepsOf } from "./steps.ts";
import { everyWidget, type Tree, type Widget } from "./tree.ts";

export interface Scene {
  tree: Tree;
  /** The viewer's legal actions by their text. */
  legal: Map<string, Action>;
  /** The first step of each verb, among the actions that no item takes with one tap. */
  steps: Step[];
  /** All that items pick. */
  picks: Set<string>;
  /** What no item offers, and the widget that lists it. */
  leftover: { plain: Action[]; steps: Step[]; widget: Widget };
  /** The text of the question that the viewer is asked. */
  question: string | null;
  log: LogLine[];
  news: LogLine[];
  looks: Looks | null;
}

const looksOfGame = new WeakMap<Game, Looks>();
let defaultLayout: DefaultLayout | undefined;

function looksOf(game: Game): Looks {
  const looks = looksOfGame.get(game) ?? new Looks(game);
  looksOfGame.set(game, looks);
  return looks;
}

function treeOf({ spec, source, run: { game } }: Session, viewer: number | null): Tree {
  if (!game || viewer === null) return { widgets: [] };
  try {
    const view = game._view(viewer);
    if (view) return view;
    defaultLayout ??= new DefaultLayout(spec, source.spec);
    return { help: spec.meta.doc, widgets: defaultLayout.widgets(game, looksOf(game), viewer) };
  } catch (error) {
    if (!(error instanceof GaveUp)) throw error;
    return { widgets: [{ type: "error", at: error.at }] };
  }
}

export function without(steps: Step[], picks: Set<string>): Step[] {
  return steps
    .map((step) => ({
      ...step,
      options: new Map([...step.options].filter(([p]) => !picks.has(p))),
    }))
    .filter(({ options }) => options.size > 0);
}

export function sceneOf(session: Session, { viewer, seats }: Seating): Scene {
  const { spec, run } = session;
  const all = run.legal();
  const isToMove = viewer !== null && viewer === run.game?.mover && !seats[viewer];
  const legal = new Map((isToMove ? all : []).map((action) => [actionText(spec, action), action]));
  const tree = treeOf(session, viewer);
  const widgets = everyWidget(tree.widgets);
  const items = widgets.flatMap((widget) => [...(widget.heads ?? []), ...(widget.items ?? [])]);
  const direct = new Set(items.flatMap(({ action, alt }) => [action, alt]));
  const actions = [...legal].flatMap(([text, action]) => (direct.has(text) ? [] : [action]));
  // A tap on an item whose own action is legal takes that, so it cannot begin a choice.
  const beginners = new Set(items.filter(({ action = "" }) => !legal.has(action)).flatMap(picksOf));
  const steps = stepsOf(spec, { actions, picks: [] }, beginners);
  let widget = widgets.find(({ type, items }) => type === "actions" && !items);
  if (!widget) {
    // The safety net: whatever a view forgets, a legal action has something to click.
    widget = { type: "actions", at: "/verbs" };
    tree.widgets.push(widget);
  }
  const plain = actions.filter((action) => action.length === 1);
  const asked = legal.size > 0 ? run.game?.question : null;
  return {
    tree,
    legal,
    steps,
    picks: new Set(items.flatMap(picksOf)),
    leftover: { plain, steps: without(steps, beginners), widget },
    question: asked ? (asked.text ?? humanize(asked.name)) : null,
    log: viewer === null ? [] : linesOf(run.log, viewer),
    news: viewer === null ? [] : linesOf(recentLines(run, viewer), viewer),
    looks: run.game && looksOf(run.game),
  };
}
