/** What a tap on something says of it. */

import type { Item, Widget } from "../layout/tree.ts";
import { type SpecSource, writtenAt } from "../source.ts";

function caption(parts: (string | number | undefined)[]): string {
  return parts.filter((part) => part !== undefined && part !== "").join(" ");
}

/** Its `explain`; without one, its words in full, as a small face may have no room for them. */
export function explanationOf({ explain, icon, label, value, text, facts = [] }: Item) {
  const details = facts.map((fact) => caption([fact.label, fact.value]));
  const said = [caption([icon, label, value]), text, ...details].filter(Boolean).join(" · ");
  return explain ?? (label || text || facts.length > 0 ? said : undefined);
}

/** The `doc` of the name that a widget shows. */
function docOf(spec: SpecSource, { at }: Widget): string | undefined {
  const name = at.startsWith("/view") ? writtenAt(spec, `${at}/value`) : at.split("/")[2];
  const docs = ["state", "resources", "derived", "params"].map((section) =>
    writtenAt(spec, `/${section}/${name}/doc`),
  );
  return docs.find((doc) => typeof doc === "string");
}

export function widgetExplanation(spec: SpecSource, widget: Widget): string | undefined {
  const { type, explain, icon, label, value, max, note } = widget;
  const told = explain ?? docOf(spec, widget);
  if (told || (type !== "stat" && type !== "meter")) return told;
  const reading = caption([icon, label, value, max === undefined ? undefined : `/ ${max}`]);
  return note ? `${reading} · ${note}` : reading;
}
