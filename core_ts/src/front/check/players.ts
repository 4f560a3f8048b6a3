/** Checks the `players` and `search` sections. */

import { ASKS, CHANGES_OPEN, EMITS, PURE, READS_ME, SHOWN } from "../effects.ts";
import type { Constant, Players, Search } from "../model.ts";
import type { Entry } from "../read/entry.ts";
import { parseExpression } from "../syntax/parser.ts";
import { INT } from "../types.ts";
import type { Declarations } from "./declarations.ts";
import { checkPolicyName } from "./scenarios.ts";
import { Scope } from "./scope.ts";
import { checkBlock, checkFormula, optionalFormula } from "./statements.ts";

function intConstant(names: Declarations, entry: Entry): Constant {
  return names.startValue(entry, INT, parseExpression(entry));
}

/** Takes the section's names before the spec can. */
export function declareSeats(names: Declarations): void {
  names.current = names.graph.add("/players/current", SHOWN | READS_ME);
  for (const name of ["me", "mover", "winners"]) names.define(name, "/players", { kind: "status" });
}

export function checkPlayers(names: Declarations, section: Entry | undefined): Players | null {
  if (!section || !names.current) return null;
  const { count, current, score } = section.fields(["count", "current"], ["score"]);
  return {
    count: intConstant(names, count),
    current: checkFormula(new Scope(names, names.current), current, INT),
    score: optionalFormula(names.scope(section.at, PURE), score, INT),
  };
}

export function checkSearch(names: Declarations, section: Entry | undefined): Search {
  const { redeal, rollout, value, depth } =
    section?.fields([], ["redeal", "rollout", "value", "depth"]) ?? {};
  return {
    redeal: redeal ? checkBlock(names.scope(redeal.at, CHANGES_OPEN | EMITS | ASKS), redeal) : null,
    rollout: rollout ? checkPolicyName(names, rollout) : "default",
    value: optionalFormula(names.scope("/search/value", PURE), value, INT),
    depth: depth ? intConstant(names, depth) : null,
  };
}
