/** Compiles the `players` and `search` sections. */

import type { Formula, Players } from "../front/model.ts";
import { compileFormula, constantCode } from "./expressions.ts";
import { compileBlock } from "./statements.ts";
import { type Body, type Unit, variableSlot } from "./unit.ts";

/** The head of a loop in which `me` is each seat in turn. */
export const EACH_SEAT = "for (this.me = 0; this.me < this.seats; this.me++)";

function intMethod(unit: Unit, name: string, formula: Formula | null): void {
  if (!formula) return;
  unit.method({ name, returns: "number", overrides: true, comment: formula.text }, (body) =>
    body.line(`return ${compileFormula(body, formula).text};`),
  );
}

function writeSeatChecks(body: Body, { current }: Players): void {
  const { unit } = body;
  for (const field of unit.model.variables.filter(({ own }) => own)) {
    const site = unit.site(`/state/${field.name}`);
    body.line(`if (this.${variableSlot(field)}.length !== this.seats) fault("bounds", ${site});`);
  }
  body.line(`this.passTurn(${unit.site(current.at)});`);
}

export function compilePlayers(unit: Unit): void {
  const { players } = unit.model;
  if (!players) return;
  intMethod(unit, "current", players.current);
  intMethod(unit, "score", players.score);
  unit.method({ name: "checkSeats", overrides: true }, (body) => writeSeatChecks(body, players));
}

export function compileSearch(unit: Unit): void {
  const { redeal, value, depth } = unit.model.search;
  if (redeal)
    unit.method({ name: "redeal", overrides: true }, (body) => compileBlock(body, redeal));
  intMethod(unit, "standing", value);
  if (!depth) return;
  unit.method({ name: "searchDepth", returns: "number", overrides: true }, (body) =>
    body.line(`return ${constantCode(body, depth).text};`),
  );
}
