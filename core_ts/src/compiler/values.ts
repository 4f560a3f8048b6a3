/** For each type, the code that copies, compares, writes and shows its values. */

import type { FieldDef, Table, Ty } from "../front/model.ts";
import { byName } from "../front/read/entry.ts";
import { isCompound } from "../front/types.ts";
import { call, quote } from "./code.ts";
import { typeText, type Unit } from "./unit.ts";

type Site = number | "$site";

function tableList(unit: Unit, name: string, type: string, items: () => unknown[]): string {
  return unit.once(
    name,
    () => name,
    () => `const ${name}${unit.annotation(type)} = ${quote(items())};`,
  );
}

export function rowIds(unit: Unit, table: Table): string {
  return tableList(unit, `ids$${table.name}`, "string[]", () => table.rows);
}

export function allRows(unit: Unit, table: Table): string {
  return tableList(unit, `rows$${table.name}`, "number[]", () => table.rows.map((_, i) => i));
}

function rowJsons(unit: Unit, table: Table): string {
  return tableList(unit, `json$${table.name}`, "string[]", () => table.rows.map((id) => `"${id}"`));
}

/** Declares a function of one or two values of a type, and of the site that asks. */
function helper(
  unit: Unit,
  job: string,
  type: Ty,
  args: string[],
  result: string,
  body: () => string[],
): string {
  return unit.once(
    `${job} ${type.name}`,
    () => unit.numbered(job),
    (name) => {
      const declared = [
        ...args.map((arg) => arg + unit.annotation(type)),
        `$site${unit.annotation("number")}`,
      ];
      const head = `function ${name}(${declared.join(", ")})${unit.annotation(result)} {`;
      return [
        unit.ts(`// ${job} for ${type.name}\n`) + head,
        ...body().map((line) => `  ${line}`),
        "}",
      ].join("\n");
    },
  );
}

function fieldsOf(type: Ty): FieldDef[] {
  return type.kind === "record" ? [...type.record.fields.values()] : [];
}

/** Records that hold records can be huge without any list in them, so the meter must see them. */
export function meterRecord(type: Ty, count: "reserve" | "spend"): string[] {
  const fields = fieldsOf(type);
  return fields.some((field) => field.type.kind === "record")
    ? [`${count}(${fields.length + 4}, $site);`]
    : [];
}

/** Whether it is a list or map whose items need no copying. */
export function isFlat(type: Ty): boolean {
  return "item" in type && !isCompound(type.item);
}

export function copier(unit: Unit, type: Ty): string {
  return helper(unit, "copy", type, ["value"], typeText(type), () => {
    if ("item" in type)
      return [
        `return value.map((item) => hold(${copy(unit, "item", type.item, "$site")}, $site));`,
      ];
    const fields = fieldsOf(type).map(
      ({ name, type }) => `${name}: ${copy(unit, `value.${name}`, type, "$site")}`,
    );
    return [...meterRecord(type, "reserve"), `return { ${fields.join(", ")} };`];
  });
}

export function copy(unit: Unit, value: string, type: Ty, site: Site): string {
  if (!isCompound(type)) return value;
  return isFlat(type) ? `${value}.slice()` : call(copier(unit, type), value, site);
}

export function comparer(unit: Unit, type: Ty): string {
  return helper(unit, "equal", type, ["a", "b"], "boolean", () => {
    if ("item" in type)
      return [
        `return ${call("equalLists", "a", "b", "$site", ...comparerIfNeeded(unit, type.item))};`,
      ];
    const tests = fieldsOf(type).map(({ name, type }) =>
      isCompound(type)
        ? call(comparer(unit, type), `a.${name}`, `b.${name}`, "$site")
        : `a.${name} === b.${name}`,
    );
    return [...meterRecord(type, "spend"), `return ${tests.join(" && ") || "true"};`];
  });
}

/** The last argument of a search for a value of this type. */
export function comparerIfNeeded(unit: Unit, type: Ty): string[] {
  return isCompound(type) ? [comparer(unit, type)] : [];
}

/** A template literal of a JSON object, from names in ASCII order and pieces that `json` gave. */
export function objectJson(members: [name: string, piece: string][]): string {
  return `\`{${members.map(([name, piece]) => `"${name}":${piece}`).join(",")}}\``;
}

export function jsonWriter(unit: Unit, type: Ty): string {
  return helper(unit, "json", type, ["value"], "string", () => {
    if (type.kind === "list" && isCompound(type.item)) {
      return [`return listJson(value, $site, ${jsonWriter(unit, type.item)});`];
    }
    if (type.kind === "list" && type.item.kind === "row") {
      return [`return rowsJson(value, ${rowJsons(unit, type.item.table)});`];
    }
    if (type.kind === "list" && type.item.kind === "text") {
      return ["return listJson(value, $site, (item) => JSON.stringify(item));"];
    }
    if (type.kind === "list") return ["return JSON.stringify(value);"];
    const members: [string, string][] =
      type.kind === "map"
        ? type.table.rows.map((id, i) => [
            id,
            json(unit, `value[${i}]${unit.ts("!")}`, type.item, "$site"),
          ])
        : fieldsOf(type).map(({ name, type }) => [
            name,
            json(unit, `value.${name}`, type, "$site"),
          ]);
    return [...meterRecord(type, "reserve"), `return ${objectJson(byName(members))};`];
  });
}

/** The piece of a template literal that holds a value as canonical JSON. */
export function json(unit: Unit, value: string, type: Ty, site: Site): string {
  if (isCompound(type)) return `\${${call(jsonWriter(unit, type), value, site)}}`;
  if (type.kind === "row") return `"\${${rowIds(unit, type.table)}[${value}]}"`;
  return type.kind === "text" ? `\${JSON.stringify(${value})}` : `\${${value}}`;
}

/** A value as a template shows it. */
export function shown(unit: Unit, value: string, type: Ty, site: Site): string {
  if (type.kind === "row") return `${rowIds(unit, type.table)}[${value}]${unit.ts("!")}`;
  if (type.kind === "list") {
    const show = helper(unit, "show", type, ["value"], "string", () => [
      "reserve(value.length, $site);",
      `return value.map((item) => ${shown(unit, "item", type.item, "$site")}).join(", ");`,
    ]);
    return call(show, value, site);
  }
  return isCompound(type) ? call(jsonWriter(unit, type), value, site) : `String(${value})`;
}
