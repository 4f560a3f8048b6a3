/** Finds what statements may change, so that a copy can be left out where nothing would tell. */

import type { Block, Expr, Statement } from "../front/model.ts";
import { contentsOf, placeRoot } from "../front/walk.ts";
import type { Root } from "./code.ts";
import type { Unit } from "./unit.ts";

type Written = Pick<Set<Root>, "has" | "size">;

/** Whether a value that shares these roots could change under its reader. */
export function spoils(written: Written, shares: Root[] | null): boolean {
  if (!shares || written.size === 0) return false;
  return shares.some(
    (root) =>
      root === "any" || written.has(root) || (root.kind === "variable" && written.has("any")),
  );
}

function rootOf(place: Expr): Root[] {
  const root = placeRoot(place);
  return root.kind === "local" ? [root.local] : root.kind === "variable" ? [root.variable] : [];
}

/** Only a call that stands alone, or is an argument of one, can change anything. */
export function writtenByCall(unit: Unit, expr: Expr): Root[] {
  if (expr.kind === "bag") return rootOf(expr.place);
  if (expr.kind !== "method" && expr.kind !== "call") return [];
  const own =
    expr.kind === "method" ? rootOf(expr.place) : unit.summaries.get(expr.routine)?.writes;
  return [...(own ?? []), ...expr.args.flatMap((arg) => writtenByCall(unit, arg))];
}

const known = new WeakMap<Block, Set<Root>>();

export function writtenByBlock(unit: Unit, block: Block): Set<Root> {
  const written =
    known.get(block) ?? new Set(block.flatMap((statement) => writtenBy(unit, statement)));
  known.set(block, written);
  return written;
}

function writtenBy(unit: Unit, statement: Statement): Root[] {
  const { place, values, blocks } = contentsOf(statement);
  return [
    ...(place ? rootOf(place) : []),
    ...values.flatMap((value) => writtenByCall(unit, value)),
    ...blocks.flatMap((block) => [...writtenByBlock(unit, block)]),
  ];
}

/** For each position in a block, what the statements after it may change. */
export function writtenAfter(unit: Unit, block: Block): (position: number) => Written {
  const lastWrite = new Map<Root, number>();
  for (const [position, statement] of block.entries()) {
    for (const root of writtenBy(unit, statement)) lastWrite.set(root, position);
  }
  return (position) => ({
    size: lastWrite.size,
    has: (root) => (lastWrite.get(root) ?? -1) > position,
  });
}
