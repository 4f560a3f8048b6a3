/** Who plays: a policy or the search, for all seats or for each. */

import { reject } from "../runtime/errors.ts";
import type { Machine } from "../runtime/machine.ts";
import { checkSearchable, searchMove } from "../search/search.ts";
import { positionIn } from "./values.ts";

/** Leaves a legal choice in the `move` of a machine that has the params it was found for. */
export type Bot = (machine: Machine) => void;

/** The N of `search:N`, or null for any other name. */
export function searchPlayouts(name: unknown): number | null {
  return typeof name === "string" && /^search:[1-9]\d{0,8}$/.test(name)
    ? Number(name.slice(7))
    : null;
}

function findBot(bound: Machine, name: unknown): Bot {
  const { meta } = bound.spec;
  const playouts = searchPlayouts(name);
  if (playouts !== null) {
    checkSearchable(meta);
    const rollout = positionIn(meta.policies, meta.search.rollout);
    return (machine) => searchMove(machine, rollout, playouts);
  }
  const policy = positionIn(meta.policies, name ?? "default");
  if (policy >= 0) return (machine) => machine.choose(policy);
  const isSearch = typeof name === "string" && /^search\b/.test(name);
  const hint = isSearch ? ": write search:N, with N playouts from 1 to 999999999" : "";
  return reject("/policies", `there is no policy ${JSON.stringify(name)}${hint}`);
}

export function findBots(bound: Machine, policy: unknown, seats?: unknown): Bot {
  if (seats === undefined || seats === null) return findBot(bound, policy);
  if (!Array.isArray(seats) || seats.length !== bound.seats)
    reject(
      "/players/count",
      `seats names a policy for each seat, and this game has ${bound.seats}`,
    );
  const bots = seats.map((name) => findBot(bound, name));
  return (machine) => (bots[machine.me] as Bot)(machine);
}
