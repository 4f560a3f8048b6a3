/** What to call an argument on a button that no view has labelled. */

import type { Json, JsonObject, VerbMeta } from "../kernel.ts";
import { seatName } from "../seats/seating.ts";
import type { Session } from "../session/session.ts";
import { humanize } from "../words.ts";
import { listIndexedBy, verbSource } from "./bindings.ts";
import type { Looks } from "./looks.ts";

export interface ArgumentFace {
  label: string;
  /** The label, with the argument's name where it would be a bare value. */
  caption: string;
  tone?: string;
  badge?: string;
  text?: string;
}

/** A position in a list that players can see is named for the item that stands there. */
function itemNamer({ spec, run }: Session, looks: Looks, list: string | undefined) {
  const field = spec.meta.state.find(({ name }) => name === list);
  const type = field?.own && field.type.kind === "list" ? field.type.item : field?.type;
  const items = field && (run.game?.observe()[field.name] as Json[] | undefined);
  if (type?.kind !== "list" || !items) return null;
  const { item } = type;
  const record = spec.meta.records.find(({ name }) => item.kind === "record" && name === item.name);
  const title = record?.fields.find(({ type }) => type.kind === "text" || type.kind === "row");
  if (title)
    return (at: number) => looks.text(title.type, (items[at] as JsonObject)[title.name] ?? "");
  return item.kind === "row" ? (at: number) => looks.text(item, items[at] ?? "") : null;
}

/** `seat in ...`, or an argument such as `other in range(seats)`. */
function namesSeat({ source }: Session, arg: string): boolean {
  const count = source.spec.players?.count;
  if (count === undefined) return false;
  const isCounted =
    typeof count === "string" && !/^\d+$/.test(count) && arg.includes(`range(${count})`);
  return isCounted || /^\s*(seat|player|opponent|rival)\s/.test(arg);
}

export function argumentFaces(session: Session, looks: Looks, verb: VerbMeta) {
  const written = verbSource(session.source.spec, verb.name).args ?? [];
  return verb.args.map(({ name, type }, place) => {
    const nameItem = itemNamer(session, looks, listIndexedBy(written[place] ?? ""));
    const isSeat = type.kind === "int" && namesSeat(session, written[place] ?? "");
    return (value: Json): ArgumentFace => {
      if (isSeat) {
        const label = seatName(session, Number(value));
        return { label, caption: label };
      }
      if (nameItem) {
        const label = `#${value} ${nameItem(Number(value))}`;
        return { label, caption: label };
      }
      const label = looks.text(type, value);
      if (type.kind !== "row") return { label, caption: `${humanize(name)} ${label}` };
      const { tone, badge, text } = looks.card(type, value);
      return { label, caption: label, tone, badge, text };
    };
  });
}
