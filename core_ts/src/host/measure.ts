/** The `measure` request: the metrics of many runs, as columns. */

import { toAction } from "../game/actions.ts";
import { type Bot, findBots } from "../game/bots.ts";
import { ScenarioRun } from "../game/scenarios.ts";
import { metricsOf } from "../game/seats.ts";
import { bind, checkSeed, resolveParams } from "../game/settings.ts";
import { objectOf } from "../game/values.ts";
import { Fault, type GaveUp } from "../runtime/errors.ts";
import { MAX_STEPS, type Machine, type Spec } from "../runtime/machine.ts";
import type { Action, Params } from "../runtime/meta.ts";
import { batchSeed } from "../runtime/random.ts";
import { Ledger } from "./ledger.ts";
import type { MeasureRequest, Measures, RunFault } from "./protocol.ts";
import { needed } from "./requests.ts";

/** Where each run starts. */
interface Origin {
  machine: Machine;
  /** Puts the machine at the start of a run. */
  rewind(seed: number): void;
  /** Whether step 0 is still to come then. */
  beforeSetup: boolean;
}

function fromStart(spec: Spec, params: Params | undefined): Origin {
  const machine = bind(spec, resolveParams(spec.meta, params));
  return { machine, rewind: (seed) => machine.reset(seed), beforeSetup: true };
}

function fromScenario(spec: Spec, scenario: number, params: Params): Origin {
  const run = new ScenarioRun(spec, scenario, params);
  if (!run.play() || run.fault) {
    const cause = run.fault ?? run.problems[run.problems.length - 1];
    throw new Error(
      `the scenario ${spec.scenarios[scenario]?.id} does not end well: ${cause?.message}`,
    );
  }
  const { machine } = run;
  const start = machine.clone();
  machine.recording = false;
  const rewind = (seed: number) => {
    machine.copyFrom(start);
    machine.restartStreams(seed);
  };
  return { machine, rewind, beforeSetup: false };
}

function findOrigin(spec: Spec, request: MeasureRequest): [Origin, until: (() => boolean) | null] {
  if (request.target === undefined) return [fromStart(spec, request.params), null];
  const index = spec.targets.findIndex(({ id }) => id === request.target);
  const target = spec.targets[index];
  if (!target) throw new Error(`there is no target ${JSON.stringify(request.target)}`);
  const params = { ...target.params, ...request.params };
  const origin =
    target.from === null
      ? fromStart(spec, request.params)
      : fromScenario(spec, target.from, params);
  return [origin, origin.machine.until(index)];
}

/** Plays to the end, and gives its letter. */
function playOut(
  machine: Machine,
  bot: Bot,
  maxSteps: number,
  until: (() => boolean) | null,
): string {
  while (!machine.over) {
    if (until?.()) return "t";
    if (machine.steps >= maxSteps) return "u";
    bot(machine);
    machine.step();
  }
  return "o";
}

/** A bot that also adds the actions of one run to `runs`. */
function noting(bot: Bot, runs: Action[][]): Bot {
  const actions: Action[] = [];
  runs.push(actions);
  return (machine) => {
    bot(machine);
    actions.push(toAction(machine.spec.meta, machine.move));
  };
}

/** The results of the runs so far. */
class Columns {
  readonly ends: string[] = [];
  readonly steps: number[] = [];
  readonly metrics: (number | null)[][];
  readonly faults: RunFault[] = [];
  gaveUpAt: string | null = null;
  /** The metrics of the present run. */
  readonly values: (number | null)[];

  constructor(metricCount: number) {
    this.metrics = Array.from({ length: metricCount }, () => []);
    this.values = this.metrics.map(() => null);
  }

  add(end: string, steps: number): void {
    const { metrics, values } = this;
    this.ends.push(end);
    this.steps.push(steps);
    for (let i = 0; i < values.length; i++) metrics[i]?.push(values[i] as number | null);
  }

  addBroken(index: number, ending: Fault | GaveUp, steps: number): void {
    const { at } = ending;
    if (ending instanceof Fault)
      this.faults.push({ index, fault: ending.code, at, step: ending.step });
    else this.gaveUpAt = at;
    this.values.fill(null);
    this.add(ending instanceof Fault ? "f" : "g", steps);
  }
}

/** The different values in rising order, and how many runs gave each. */
function countsOf(column: (number | null)[]): [values: number[], counts: number[]] {
  const counters = new Map<number, { runs: number }>();
  for (const value of column) {
    if (value === null) continue;
    const counter = counters.get(value);
    if (counter) counter.runs++;
    else counters.set(value, { runs: 1 });
  }
  const values = [...counters.keys()].sort((a, b) => a - b);
  return [values, values.map((value) => counters.get(value)?.runs ?? 0)];
}

/** Stops after a run that is given up, since each such run may take many seconds. */
export function measureRuns(spec: Spec, request: MeasureRequest): Measures {
  const [{ machine, rewind, beforeSetup }, until] = findOrigin(spec, request);
  const bot = findBots(machine, request.policy, request.seats);
  const metrics = metricsOf(machine);
  const actions: Action[][] = [];
  const baseSeed = checkSeed(request.base_seed ?? spec.meta.seed);
  const start = request.start ?? 0;
  const end = start + needed(request.count, "count");
  const maxSteps = request.max_steps ?? MAX_STEPS;
  const ledger = request.ledger ? new Ledger(machine) : null;
  const columns = new Columns(metrics.length);
  for (let index = start; index < end && columns.gaveUpAt === null; index++) {
    rewind(batchSeed(baseSeed, index));
    ledger?.openRun();
    const player = actions.length < (request.sample ?? 0) ? noting(bot, actions) : bot;
    try {
      if (beforeSetup) machine.takeSetup();
      const letter = playOut(machine, player, maxSteps, until);
      machine.readMetrics(columns.values);
      columns.add(letter, machine.steps);
    } catch (error) {
      columns.addBroken(index, machine.ending(error), machine.steps);
    }
    ledger?.closeRun();
  }
  return {
    ends: columns.ends.join(""),
    ...(request.counted
      ? { counts: objectOf(metrics, (_, i) => countsOf(columns.metrics[i] ?? [])) }
      : {
          steps: columns.steps,
          metrics: objectOf(metrics, (_, i) => columns.metrics[i] ?? []),
        }),
    faults: columns.faults,
    ...(columns.gaveUpAt !== null && { gave_up_at: columns.gaveUpAt }),
    ...(ledger && { ledger: ledger.toJson() }),
    ...(request.sample !== undefined && { actions }),
  };
}
