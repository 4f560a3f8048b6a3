/** The layout of a spec with no `view`, from its types and names alone. */

import {
  actionText,
  type Field,
  type Game,
  type Json,
  type JsonObject,
  type Spec,
  type VerbMeta,
} from "../kernel.ts";
import type { SpecSource } from "../source.ts";
import { humanize, words } from "../words.ts";
import { bindings, columnVerb, fixedChoices, isResized, pickers, strides } from "./bindings.ts";
import { isScalar, type Looks, nameLook } from "./looks.ts";
import type { Item, Widget } from "./tree.ts";
import { type ListHints, NO_HINTS, ValueWidgets } from "./values.ts";

/** Up to this many plain verbs keep their buttons while illegal, so that nothing moves. */
const STANDING_BUTTONS = 8;
const STANDING_PADS = 3;
/** A bound above this is a safety limit, not a bar to fill. */
const LARGEST_METER = 99_999;
/** More stats, or a thing of more parts, would push the buttons off a phone's screen. */
const PARTS_ABOVE_THE_BUTTONS = 12;
const RANK = { meter: 0, stat: 1, table: 2, played: 3, actions: 4, lateStat: 5, rest: 6 };
const BOARD_NAME = /\b(board|grid|cells|tiles|field|map|squares|lights|maze|view)\b/i;
const DEVELOPER_NAME = /\b(seed$|rng|debug|nonce|session id|action id)\b/i;

interface Shown extends Field {
  section: "state" | "derived";
  hints: ListHints;
}

function inWrittenOrder<T extends { name: string }>(things: T[], ...sections: unknown[]): T[] {
  const order = sections.flatMap((section) => Object.keys(section ?? {}));
  return [...things].sort((a, b) => order.indexOf(a.name) - order.indexOf(b.name));
}

export class DefaultLayout {
  private readonly text: string;
  private readonly shown: Shown[];
  private readonly buttons: Item[];
  /** Verbs with a few fixed choices, whose buttons also stand while illegal. */
  private readonly pads: { verb: VerbMeta; choices: (string | number)[] }[];

  constructor(
    private readonly spec: Spec,
    private readonly source: SpecSource,
  ) {
    const { state, derived } = spec.meta;
    this.text = JSON.stringify(source);
    const verbs = inWrittenOrder(spec.meta.verbs, source.verbs).filter((verb) => !verb.with);
    const taken = new Set<string>();
    const columns = columnVerb(verbs, source);
    const isBoard = (name: string) =>
      BOARD_NAME.test(humanize(name)) || strides(name, source).length > 0;
    // A list such as the columns' heights must not take the verb that belongs above the board.
    const headed = state.some(({ name, hidden }) => !hidden && isBoard(name)) && columns?.verb;
    const isStepped = (verb: VerbMeta) => verb.with || verb.args.length > 1;
    const show = (section: Shown["section"]) => (field: Field) => {
      if (field.type.kind !== "list") return { ...field, section, hints: NO_HINTS };
      const free = verbs.filter((verb) => !taken.has(verb.name) && verb.name !== headed);
      const bound = bindings(field.name, free, source);
      for (const { verb } of bound) taken.add(verb);
      const stepped = spec.meta.verbs.filter((verb) => isStepped(verb) && !taken.has(verb.name));
      const picking = pickers(field.name, stepped, source);
      const widths = strides(field.name, source);
      const isLaidOut = field.type.item.kind === "list" || bound.length + widths.length > 0;
      const board =
        BOARD_NAME.test(humanize(field.name)) ||
        bound.some(({ planar }) => planar) ||
        ((isLaidOut || columns !== undefined) && !isResized(field.name, source));
      const hints = { bindings: bound, pickers: picking, board, widths, columns };
      return { ...field, section, hints };
    };
    const forPlayers = (field: Field) => !DEVELOPER_NAME.test(humanize(field.name));
    // Of a field with an item for each seat, a seat is shown its own.
    const open = state.flatMap(({ name, type, hidden, own }) =>
      own && type.kind === "list" ? { name, type: type.item } : hidden ? [] : { name, type },
    );
    // Other derived values are mostly a spec's working, such as its lists of winning lines.
    const isPlayed = ({ name }: Field) => pickers(name, spec.meta.verbs, source).length > 0;
    const telling = derived.filter(
      (it) =>
        !it.constant && (it.public || isScalar(it.type) || (/hand/i.test(it.name) && isPlayed(it))),
    );
    this.shown = [
      ...inWrittenOrder(open, source.resources, source.state).filter(forPlayers).map(show("state")),
      ...inWrittenOrder(telling, source.derived).filter(forPlayers).map(show("derived")),
    ];
    this.pads = verbs
      .filter((verb) => !taken.has(verb.name))
      .map((verb) => ({ verb, choices: fixedChoices(verb, spec.meta, source) }))
      .filter(({ choices }) => choices.length > 0 && choices.length <= STANDING_BUTTONS)
      .slice(0, STANDING_PADS);
    const plain = verbs.filter((verb) => verb.args.length === 0);
    this.buttons = (plain.length > STANDING_BUTTONS ? [] : plain).map(({ name }) => ({
      at: `/verbs/${name}`,
      label: humanize(name),
      action: actionText(spec, [name]),
    }));
  }

  /** `headed` has the pointers of verbs whose buttons stand above a board's columns. */
  private padWidgets(looks: Looks, headed: (string | undefined)[]): Widget[] {
    const pads = this.pads.filter(({ verb }) => !headed.includes(`/verbs/${verb.name}`));
    return pads.map(({ verb: { name, args }, choices }) => {
      const at = `/verbs/${name}`;
      const items = choices.map((choice) => ({
        ...looks.card((args[0] as Field).type, choice),
        at,
        action: actionText(this.spec, [name, choice]),
      }));
      return { type: "actions", at, label: humanize(name), items };
    });
  }

  /** Whether the rules read a list at a seat, as in `chips[me]`. */
  private isBySeat(name: string): boolean {
    const { hasPlayers, state } = this.spec.meta;
    const isOwn = state.some((field) => field.name === name && field.own);
    return hasPlayers && !isOwn && new RegExp(`\\b${name}\\[(me|mover|seat)\\]`).test(this.text);
  }

  /** A panel for each seat, with its item of each list that has a plain value for every seat. */
  private seatPanels(lists: Shown[], values: JsonObject, looks: Looks, game: Game, viewer: number) {
    return Array.from({ length: lists.length > 0 ? game.seats : 0 }, (_, seat): Widget => {
      const name = this.source.view?.seats?.[seat] ?? words.seat(seat + 1);
      const widgets = lists.map(({ name, type, section }): Widget => {
        const value = (values[name] as Json[])[seat] ?? "";
        const text = looks.text(type.kind === "list" ? type.item : type, value);
        const at = `/${section}/${name}/${seat}`;
        return { type: "stat", at, label: humanize(name), value: text };
      });
      const label = seat === viewer ? `${name} (${words.you})` : name;
      const tone = seat === game.mover ? "yellow" : undefined;
      return { type: "panel", at: "/players", label, tone, widgets };
    });
  }

  /** Figures, then what is played on, then the buttons; what merely piles up comes last. */
  widgets(game: Game, looks: Looks, viewer: number): Widget[] {
    const values = game.observe(viewer);
    const maker = new ValueWidgets(this.spec, looks, { ...game.params, ...values });
    const bounds = new Map(Object.entries(game._bounds()));
    const bySeat = this.shown.filter(({ name, type }) => {
      const isPlain = type.kind === "list" && isScalar(type.item);
      return (
        isPlain && (values[name] as Json[] | null)?.length === game.seats && this.isBySeat(name)
      );
    });
    const others = this.shown.filter((field) => !bySeat.includes(field));
    const ranked = others.map(({ name, type, section, hints }) => {
      const value: Json = values[name] ?? null;
      const { tone, ...look } = nameLook(name);
      const head = { ...look, at: `/${section}/${name}` };
      const { min, max } = bounds.get(name) ?? {};
      let widget: Widget;
      if (value === null) widget = { ...head, type: "stat", value: "–" };
      else if (typeof max === "number" && max <= LARGEST_METER) {
        widget = { ...head, type: "meter", tone, value: Number(value), min: min ?? 0, max };
      } else widget = maker.widget(head, type, value, hints);
      return { widget, rank: rankOf(widget, hints.bindings.length + hints.pickers.length > 0) };
    });
    const seats = this.seatPanels(bySeat, values, looks, game, viewer);
    if (seats.length > 0) {
      const widget: Widget = { type: "panel", at: "/players", layout: "row", widgets: seats };
      ranked.unshift({ widget, rank: RANK.table });
    }
    const stats = ranked.filter(({ rank }) => rank === RANK.stat);
    for (const late of stats.slice(PARTS_ABOVE_THE_BUTTONS)) late.rank = RANK.lateStat;
    const rest: Widget[] = [
      ...this.padWidgets(
        looks,
        ranked.map(({ widget }) => widget.heads?.[0]?.at),
      ),
      { type: "actions", at: "/verbs", items: this.buttons },
      { type: "actions", at: "/verbs" },
    ];
    ranked.push(...rest.map((widget) => ({ widget, rank: RANK.actions })));
    const widgets = ranked.sort((a, b) => a.rank - b.rank).map(({ widget }) => widget);
    const tells = Object.values(this.source.feedback ?? {}).some((event) => event.text);
    return tells ? [...widgets, { type: "log", at: "/feedback" }] : widgets;
  }
}

function rankOf(widget: Widget, played: boolean): number {
  if (widget.type === "meter") return RANK.meter;
  if (widget.type === "stat") return RANK.stat;
  if (played) return RANK.played;
  if (widget.type === "grid") return RANK.table;
  const parts = widget.widgets ?? widget.items ?? [];
  const isDeep = widget.widgets?.some(({ type }) => type === "panel");
  const piles = widget.type === "cards" && !widget.large;
  return piles || isDeep || parts.length > PARTS_ABOVE_THE_BUTTONS ? RANK.rest : RANK.table;
}
