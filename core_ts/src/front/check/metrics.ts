/** Checks metrics, and the names by which targets know them. */

import type { MetricMeta } from "../../runtime/meta.ts";
import { CONSTANT, PURE, READS_ME } from "../effects.ts";
import type { Constant, Metric } from "../model.ts";
import type { Entry } from "../read/entry.ts";
import { parseEntry } from "../syntax/parser.ts";
import { BOOL, INT } from "../types.ts";
import type { Declarations } from "./declarations.ts";
import { checkExpression, checkLoop } from "./expressions.ts";
import { plainSection } from "./play.ts";
import type { Scope } from "./scope.ts";
import { checkFormula, optionalFormula } from "./statements.ts";

/** What every game with `players` measures. */
const SEAT_METRICS: MetricMeta[] = [
  { name: "wins", type: { kind: "bool" }, bySeat: true },
  { name: "score", type: { kind: "int" }, bySeat: true },
];

function checkFor(names: Declarations, scope: Scope, entry: Entry): Pick<Metric, "item" | "range"> {
  const syntax = parseEntry(entry, (parser) => parser.loop());
  const { index, item, source } = scope.forbidding(CONSTANT, () => checkLoop(scope, syntax));
  const isRange = source.kind === "builtin" && source.name === "range";
  if (index || !(isRange || source.kind === "rows"))
    scope.fail("expected row in Table, or i in range(...)");
  const range: Constant | null = isRange
    ? names.constant(entry, source.type, (inner) => checkExpression(inner, syntax.source))
    : null;
  return { item, range };
}

export function isBySeat({ usage }: Metric): boolean {
  return (usage.effects & READS_ME) !== 0;
}

function checkMetric(names: Declarations, name: string, entry: Entry): Metric {
  const fields = entry.shortOr("value", ["when", "for"]);
  const scope = names.scope(fields.for?.at ?? entry.at, PURE);
  const loop = fields.for ? checkFor(names, scope, fields.for) : { item: null, range: null };
  const value = checkFormula(scope, fields.value);
  if (value.expr.type !== BOOL) value.expr = scope.fit(value.expr, INT);
  const when = optionalFormula(scope, fields.when, BOOL);
  const metric = { name, ...loop, usage: scope.usage, value, when };
  names.afterEffects.push(() => {
    const isTaken = names.current && SEAT_METRICS.some((other) => other.name === name);
    if (isTaken && (metric.item || isBySeat(metric)))
      entry.fail(`${name}.0 and so on are built in: give this metric another name`);
  });
  return metric;
}

export function checkMetrics(names: Declarations, section: Entry | undefined): Metric[] {
  const metrics = section ?? plainSection("/metrics", ["steps", "won"]);
  return metrics.members("key").map(([name, entry]) => checkMetric(names, name, entry));
}

/** Each metric, and one over a table once for each row. Effects must be known by now. */
export function describeMetrics(metrics: Metric[], hasPlayers: boolean): MetricMeta[] {
  const own = metrics.flatMap((metric) => {
    const { name, item, range, value } = metric;
    const all =
      item?.type.kind === "row" ? item.type.table.rows.map((id) => `${name}.${id}`) : [name];
    return all.map(
      (name): MetricMeta => ({
        name,
        type: { kind: value.expr.type === BOOL ? "bool" : "int" },
        ...(range && { ranged: true }),
        ...(isBySeat(metric) && { bySeat: true }),
      }),
    );
  });
  return hasPlayers ? [...own, ...SEAT_METRICS] : own;
}

/** Whether some params could give a metric of this name. */
export function isMetric(metrics: MetricMeta[], wanted: string): boolean {
  return metrics.some(({ name, ranged, bySeat }) => {
    const suffix = `${ranged ? "\\.(0|-?[1-9]\\d*)" : ""}${bySeat ? "\\.(\\d|1[0-5])" : ""}`;
    return wanted.startsWith(name) && new RegExp(`^${suffix}$`).test(wanted.slice(name.length));
  });
}
