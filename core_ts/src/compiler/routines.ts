/** Compiles functions, function columns, derived values and perceived formulas. */

import type { Routine } from "../front/model.ts";
import { type Root, sharedBy } from "./code.ts";
import { compile } from "./expressions.ts";
import { isConstant } from "./meta.ts";
import { compileBlock } from "./statements.ts";
import { type Body, routineName, type Summary, typeText, type Unit } from "./unit.ts";
import { writtenByBlock } from "./writes.ts";

/** A routine that makes more calls than this counts as a loop pass, or a call tree could hang. */
const MAX_UNCOUNTED_CALLS = 32;
const MAX_WRITES = 64;

function isState(root: Root): boolean {
  return root === "any" || root.kind === "variable";
}

function writeRemembered(body: Body, routine: Routine): void {
  const [statement] = routine.body;
  if (statement?.kind !== "return" || !statement.value) return;
  const slot = `memo$${routine.name}`;
  body.unit.fields.set(slot, `${typeText(routine.returns)} | undefined`);
  body.at = statement.at;
  body.comment(statement.text);
  const code = compile(body, statement.value);
  body.line(`return this.${slot} ??= this.origin.${slot} ??= ${code.text};`);
  body.results.push({ ...code, shares: [] });
  body.calls = 0;
}

function writeRows(body: Body, routine: Routine): void {
  body.block("switch (self)", () => {
    for (const [row, block] of routine.rowBodies) {
      const type = routine.args[0]?.type;
      body.comment(type?.kind === "row" ? `${type.name}.${type.table.rows[row]}` : "");
      body.block(`case ${row}:`, () => {
        compileBlock(body, block);
        if (routine.returns.kind === "nothing") body.line("return;");
      });
    }
  });
  compileBlock(body, routine.body);
  // Every row has returned by now, but TypeScript cannot know.
  if (routine.returns.kind !== "nothing" && routine.body.length === 0)
    body.line(`return missing(${body.site});`);
}

function summarise(body: Body, routine: Routine): Summary {
  const blocks = [routine.body, ...routine.rowBodies.values()];
  const writes = [
    ...new Set(blocks.flatMap((block) => [...writtenByBlock(body.unit, block)])),
  ].filter(isState);
  const shares = sharedBy(body.results);
  const isOneValue = routine.rowBodies.size === 0 && routine.body[0]?.kind === "return";
  return {
    quiet: isOneValue && body.results[0]?.quiet === true,
    writes: writes.length > MAX_WRITES ? ["any"] : writes,
    shares: shares?.filter(isState) ?? null,
    sharesArguments: shares?.some((root) => root === "any" || !isState(root)) ?? false,
    calls: body.calls,
  };
}

export function compileRoutine(unit: Unit, routine: Routine): void {
  const { name, args, returns, doc } = routine;
  unit.method(
    { name: routineName(routine), args, returns, comment: doc && `${name}: ${doc}` },
    (body) => {
      body.at = routine.usage.at;
      if (isConstant(routine)) writeRemembered(body, routine);
      else if (routine.rowBodies.size > 0) writeRows(body, routine);
      else compileBlock(body, routine.body);
      if (body.calls > MAX_UNCOUNTED_CALLS) {
        body.prepend(`tick(${unit.site(routine.body[0]?.at ?? routine.usage.at)});`);
        body.calls = 0;
      }
      unit.summaries.set(routine, summarise(body, routine));
    },
  );
}
