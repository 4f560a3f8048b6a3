/** Checks migrations, and that nothing retired is in use. */

import { reject } from "../../runtime/errors.ts";
import { ASKS, DRAWS, EMITS, READS_ME } from "../effects.ts";
import type { Migration } from "../model.ts";
import type { Entry } from "../read/entry.ts";
import { SECTIONS, sectionsWhere } from "../sections.ts";
import type { Declarations } from "./declarations.ts";
import type { Names } from "./scope.ts";
import { checkBlock } from "./statements.ts";

const RETIRED = /^([A-Za-z]\w*)(?:\.(\w[\w.-]*))?$/;

function checkRenames(renames: Entry | undefined): [string, string][] {
  return (renames?.members("free") ?? []).map(([from, entry]) => [from, entry.text()]);
}

export function checkMigrations(
  names: Declarations,
  section: Entry | undefined,
  version: number,
): Migration[] {
  const seen = new Set<number>();
  const migrations = (section?.items() ?? []).map((entry) => {
    const fields = entry.fields(["to"], ["rename", "rows", "old", "do"]);
    const to = fields.to.int(2);
    if (to > version || seen.has(to))
      fields.to.fail(`each version from 2 to ${version} has one migration at most`);
    seen.add(to);
    const old = (fields.old?.members() ?? []).map(([name, field]) => {
      if (names.globals.has(name)) field.fail(`the name ${name} is taken`);
      return { ...names.variable(name, field), prefix: `old${to}` };
    });
    const scope = names.scope(entry.at, DRAWS | EMITS | ASKS | READS_ME).seeing(old);
    return {
      to,
      rename: checkRenames(fields.rename),
      rows: checkRenames(fields.rows),
      old,
      body: fields.do ? checkBlock(scope, fields.do) : null,
      usage: scope.usage,
    };
  });
  return migrations.sort((a, b) => a.to - b.to);
}

/** The pointer of everything that `retired` could name. */
function namesInUse(names: Names, root: Entry): Map<string, string> {
  const used = new Map<string, string>();
  for (const section of sectionsWhere(({ keyedBy }) => keyedBy === "name")) {
    for (const [name, entry] of root.get(section)?.members("free") ?? []) {
      used.set(`${section}.${name}`, entry.at);
      if (SECTIONS.get(section)?.shared) used.set(name, entry.at);
    }
  }
  for (const section of sectionsWhere(({ keyedBy }) => keyedBy === "id")) {
    for (const item of root.get(section)?.items() ?? [])
      used.set(`${section}.${item.get("id")?.text()}`, item.at);
  }
  for (const stream of root.get("random")?.get("streams")?.items() ?? [])
    used.set(stream.text(), stream.at);
  for (const [name, owner] of names.globals) {
    if (owner.kind === "record") {
      for (const field of owner.fields.keys()) used.set(`${name}.${field}`, `/records/${name}`);
    } else if (owner.kind === "table") {
      for (const member of [...owner.rows, ...owner.columns.keys()])
        used.set(`${name}.${member}`, `/tables/${name}`);
    }
  }
  return used;
}

export function checkRetired(names: Names, root: Entry): string[] {
  const entries = root.get("retired")?.items() ?? [];
  const used = entries.length > 0 ? namesInUse(names, root) : null;
  return entries.map((entry) => {
    const name = entry.text();
    if (!RETIRED.test(name)) entry.fail("expected a name, or Owner.name");
    const at = used?.get(name);
    return at ? reject(at, `${name} is retired`) : name;
  });
}
