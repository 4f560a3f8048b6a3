/** The `redeal` request: tries a spec's `redeal` before each move of some runs. */

import { findBots } from "../game/bots.ts";
import { observation } from "../game/seats.ts";
import { bind, checkSeed, resolveParams } from "../game/settings.ts";
import { Fault } from "../runtime/errors.ts";
import { MAX_STEPS, type Machine, type Spec } from "../runtime/machine.ts";
import type { JsonObject } from "../runtime/meta.ts";
import { batchSeed } from "../runtime/random.ts";
import { redealInto } from "../search/playouts.ts";
import type { BatchRequest, RedealProblem, Redeals } from "./protocol.ts";
import { needed } from "./requests.ts";

type Finding = Pick<RedealProblem, "kind" | "at" | "message">;

const REDEAL = "/search/redeal";

function firstDifference(a: JsonObject, b: JsonObject): string | undefined {
  return Object.keys(a).find((name) => JSON.stringify(a[name]) !== JSON.stringify(b[name]));
}

class RedealTrier {
  private tried = 0;
  /** The first of each kind. */
  private readonly problems: RedealProblem[] = [];
  private readonly real: Machine;
  /** The hidden fields that no try has changed yet, each as it was first seen. */
  private readonly untouched = new Map<string, string | null>();
  /** Where each of those first held something else, and so was a secret. */
  private readonly exposed = new Map<string, RedealProblem>();
  private readonly once: Machine;
  private readonly again: Machine;

  constructor(real: Machine) {
    this.real = real;
    this.once = real.sibling();
    this.again = real.sibling();
    for (const { name, hidden, own } of real.spec.meta.state)
      if (hidden && (!own || real.seats > 1)) this.untouched.set(name, null);
  }

  results(): Redeals {
    const { tried, problems } = this;
    const exposed = problems.some(({ kind }) => kind === "leak") ? [] : [...this.exposed.values()];
    return { tried, problems: [...problems, ...exposed.slice(0, 1)] };
  }

  tryHere(): void {
    const { real, problems } = this;
    const { seed, steps: step, me: seat } = real;
    const findings: Finding[] = [];
    const legal = String(real.legalMoves());
    try {
      this.examine(legal, findings);
    } catch (error) {
      const ending = real.ending(error);
      const isBroken = ending instanceof Fault && ["invariant", "bounds"].includes(ending.code);
      const message = `redeal leads to this: ${ending.message}`;
      findings.push({ kind: isBroken ? "invariant" : "fault", at: ending.at, message });
    }
    this.tried++;
    for (const finding of findings)
      if (!problems.some(({ kind }) => kind === finding.kind))
        problems.push({ ...finding, seed, step, seat });
  }

  private noteUntouched(): void {
    const { real, once, untouched, exposed } = this;
    const { seed, steps: step, me: seat } = real;
    for (const [name, first] of untouched) {
      const [before = "", after] = [real, once].map((one) =>
        JSON.stringify(one.readSlot(`$${name}`)),
      );
      if (before !== after) {
        untouched.delete(name);
        exposed.delete(name);
      } else if (first === null) untouched.set(name, before);
      else if (first !== before && !exposed.has(name)) {
        const message = `redeal never changed the hidden ${name}, so search sees it`;
        exposed.set(name, { kind: "leak", at: REDEAL, message, seed, step, seat });
      }
    }
  }

  private examine(legal: string, findings: Finding[]): void {
    const { real, once, again } = this;
    const note = (kind: Finding["kind"], message: string) =>
      findings.push({ kind, at: REDEAL, message });
    const seed = batchSeed(real.seed, real.steps);
    redealInto(once, real, seed);
    this.noteUntouched();
    const changed = firstDifference(observation(real), observation(once));
    if (changed) note("observed", `redeal changes ${changed}, which the seat observes`);
    if (String(once.legalMoves()) !== legal)
      note("legal", "redeal changes the seat's legal actions");
    redealInto(again, once, batchSeed(seed, 0));
    const fromRedealt = JSON.parse(again.stateJson());
    redealInto(again, real, batchSeed(seed, 0));
    const leaked = firstDifference(fromRedealt, JSON.parse(again.stateJson()));
    if (leaked)
      note(
        "leak",
        `what redeal makes of ${leaked} depends on the true secrets, so search may learn of them`,
      );
    once.verify(false);
  }
}

export function tryRedeals(spec: Spec, request: BatchRequest): Redeals {
  const machine = bind(spec, resolveParams(spec.meta, request.params));
  const bot = findBots(machine, request.policy, request.seats);
  const maxSteps = request.max_steps ?? MAX_STEPS;
  const trier = new RedealTrier(machine);
  for (const seed of spec.meta.search.redeals
    ? needed(request.seeds, "seeds").map(checkSeed)
    : []) {
    try {
      for (machine.begin(seed); !machine.over && machine.steps < maxSteps; machine.step()) {
        trier.tryHere();
        bot(machine);
      }
    } catch (error) {
      // The run's own fault is no fault of redeal. After giving up, each further run could take as long.
      if (!(machine.ending(error) instanceof Fault)) break;
    }
  }
  return trier.results();
}
