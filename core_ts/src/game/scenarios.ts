/** Plays a spec's scenarios, and says where they fail. */

import { Fault, type Problem, SaveError, SpecError } from "../runtime/errors.ts";
import {
  type Deferred,
  type Emitted,
  type EventPattern,
  MAX_STEPS,
  type Machine,
  type Move,
  type ScenarioMeta,
  type Script,
  type ScriptStep,
  type Spec,
} from "../runtime/machine.ts";
import type { JsonObject, Params } from "../runtime/meta.ts";
import { startMeter } from "../runtime/meter.ts";
import type { Stream } from "../runtime/random.ts";
import { actionText, toAction } from "./actions.ts";
import { ForcedDraws, ImpossibleDraw } from "./forced-draws.ts";
import { restoreMachine, writeSave } from "./saves.ts";
import { bind, resolveParams } from "./settings.ts";

export interface ScenarioResult {
  id: string;
  ok: boolean;
  problems: Problem[];
  digest: string | null;
  full: JsonObject | null;
}

/** Thrown to stop a scenario that cannot go on. */
class Stop {
  readonly problem: Problem;

  constructor(at: string, message: string) {
    this.problem = { at, message };
  }
}

export class ScenarioRun {
  readonly machine: Machine;
  readonly problems: Problem[] = [];
  fault: Fault | null = null;
  digest: string | null = null;
  private readonly at: string;
  private readonly seed: number;
  private readonly script: Script;
  private readonly forced = new Map<Stream, ForcedDraws>();
  private events: Emitted[] = [];

  /** `params` apply after the scenario's own. */
  constructor(spec: Spec, index: number, params: Params = {}) {
    const scenario = spec.scenarios[index] as ScenarioMeta;
    this.at = `/scenarios/${index}`;
    this.seed = scenario.seed;
    this.machine = bind(spec, resolveParams(spec.meta, { ...scenario.params, ...params }));
    this.machine.recording = true;
    this.script = this.machine.script(index) as Script;
  }

  /** Plays it through; says whether it got to its end, by a fault or not. */
  play(): boolean {
    try {
      this.collecting(() => this.machine.begin(this.seed));
      this.give();
      this.forceDraws();
      for (const step of this.script.play) this.take(step);
    } catch (error) {
      return this.stopBy(error);
    }
    return true;
  }

  /** Makes the checks of its end. */
  check(): void {
    const { script } = this;
    if (!this.fault && !this.readEnd()) return;
    this.checkFault();
    for (const forced of this.forced.values()) {
      if (forced.left > 0) this.note(forced.at, `${forced.left} of the forced draws were not used`);
    }
    this.expect(script.expect);
    this.checkEvents();
    for (const action of script.refused) {
      const legal = this.attempt(action, () => !this.fault && this.allows(action.read()));
      if (legal) this.note(action.at, `${action.text} is legal`);
    }
    if (script.digest !== undefined && script.digest !== this.digest) {
      this.note(`${this.at}/digest`, `the digest is ${this.digest}`);
    }
  }

  private note(at: string, message: string): void {
    this.problems.push({ at, message });
  }

  private stopBy(error: unknown): boolean {
    if (error instanceof Stop) this.problems.push(error.problem);
    else if (error instanceof ImpossibleDraw) this.note(error.at, error.message);
    else {
      const ending = this.machine.ending(error);
      if (ending instanceof Fault) {
        this.fault = ending;
        this.machine.me = 0;
        this.digest = ending.digest();
        return true;
      }
      this.note(ending.at, ending.message);
    }
    return false;
  }

  /** Keeps a step's events even if it faults. */
  private collecting(step: () => void): void {
    try {
      step();
    } finally {
      for (const emitted of this.machine.queue) this.events.push(emitted);
    }
  }

  private give(): void {
    if (!this.script.given) return;
    this.events = [];
    this.machine.openStep();
    this.script.given();
    this.machine.checkSeats();
    this.machine.renewNoted();
  }

  private forceDraws(): void {
    const { spec, streams, policyStream } = this.machine;
    const tables = spec.meta.tables.map(({ rows }) => rows);
    for (const [name, results] of this.script.draws) {
      const stream = streams.find((other) => other.name === name) ?? policyStream;
      this.forced.set(stream, new ForcedDraws(`${this.at}/draws/${name}`, results, tables));
    }
    this.attachDraws();
  }

  private attachDraws(): void {
    for (const [stream, forced] of this.forced) stream.script = forced;
  }

  private take(step: ScriptStep): void {
    const { machine } = this;
    if ("expect" in step) this.expect(step.expect);
    else if ("reload" in step) this.reload(step.reload);
    else if ("action" in step) this.act(step.action, step.chosenBy);
    else {
      while (!machine.over && machine.steps < MAX_STEPS) {
        machine.choose(step.policy);
        this.collecting(() => machine.step());
      }
    }
  }

  private reload(at: string): void {
    try {
      restoreMachine(this.machine.spec, writeSave(this.machine), this.machine);
    } catch (error) {
      throw error instanceof SaveError ? new Stop(at, error.message) : error;
    }
    this.attachDraws();
  }

  private act(action: Deferred<Move>, policy: number | undefined): void {
    const { machine } = this;
    const { spec } = machine;
    const show = (move: Move) => actionText(spec, toAction(spec.meta, move));
    const move = this.attempt(action, action.read);
    if (!move) throw new Stop(action.at, `${action.text} was not taken`);
    if (policy !== undefined && !machine.over) {
      machine.choose(policy);
      const chosen = show(machine.move);
      if (chosen !== show(move))
        throw new Stop(action.at, `the policy chose ${chosen}, not ${show(move)}`);
      return;
    }
    if (!this.allows(move)) throw new Stop(action.at, `${show(move)} is not legal`);
    this.collecting(() => machine.step());
  }

  private allows(move: Move): boolean {
    this.machine.setMove(move);
    return !this.machine.over && this.machine.allows();
  }

  /** Reads something of the scenario's own, where a fault is a problem and not the run's. */
  private attempt<T>({ at, text }: Deferred<unknown>, read: () => T): T | null {
    startMeter();
    try {
      return read();
    } catch (error) {
      this.note(at, `${text} cannot be read: ${this.machine.ending(error).message}`);
      return null;
    }
  }

  private expect(checks: Deferred<boolean>[]): void {
    for (const check of checks) {
      if (this.attempt(check, check.read) === false) this.note(check.at, `${check.text} is false`);
    }
  }

  /** Reads the digest; says whether the end checks can follow. */
  readEnd(): boolean {
    const { machine } = this;
    try {
      startMeter();
      if (this.script.fault === "deadlock" && !machine.over) {
        machine.listOptions();
        if (machine.optionsEnd === 0) throw new Fault("deadlock", "/verbs", machine.steps);
      }
      this.digest = machine.digestJson();
    } catch (error) {
      return this.stopBy(error);
    }
    return true;
  }

  private checkFault(): void {
    const wanted = this.script.fault;
    if (wanted === this.fault?.code) return;
    const got = this.fault?.message ?? "no fault";
    if (wanted) this.note(`${this.at}/fault`, `expected the fault ${wanted}, but there was ${got}`);
    else this.note(this.fault?.at ?? this.at, got);
  }

  /** The position of the first event from `start` that fits a pattern, or -1. */
  private search(pattern: EventPattern, start: number): number | null {
    const { machine } = this;
    return this.attempt(pattern, () => {
      const { event, args } = pattern.read();
      const json = args && machine.eventJson({ event, args });
      return this.events.findIndex(
        (other, i) =>
          i >= start && other.event === event && (!json || machine.eventJson(other) === json),
      );
    });
  }

  private checkEvents(): void {
    let start = 0;
    for (const pattern of this.script.events) {
      const position = this.search(pattern, start);
      if (position === -1) this.note(pattern.at, `the event ${pattern.text} did not appear`);
      if (position === -1 || position === null) break;
      start = position + 1;
    }
    for (const pattern of this.script.noEvents) {
      if ((this.search(pattern, 0) ?? -1) >= 0) this.note(pattern.at, `${pattern.text} appeared`);
    }
  }
}

function runScenario(spec: Spec, index: number): Omit<ScenarioResult, "id" | "ok"> {
  try {
    const run = new ScenarioRun(spec, index);
    if (run.play()) run.check();
    else run.readEnd();
    const full = run.digest === null ? null : JSON.parse(run.machine.fullStateJson());
    return { problems: run.problems, digest: run.digest, full };
  } catch (error) {
    if (error instanceof SpecError) return { problems: error.errors, digest: null, full: null };
    throw error;
  }
}

/** Plays all scenarios, or those with these ids. */
export function runScenarios(spec: Spec, ids?: string[]): ScenarioResult[] {
  return spec.scenarios.flatMap(({ id }, index) => {
    if (ids && !ids.includes(id)) return [];
    const result = runScenario(spec, index);
    return [{ id, ok: result.problems.length === 0, ...result }];
  });
}
