/** The `batch` and `trace` requests: whole runs, with what a comparison needs of each step. */

import { toAction } from "../game/actions.ts";
import { type Bot, findBots } from "../game/bots.ts";
import { restoreMachine, writeSave } from "../game/saves.ts";
import { bind, checkSeed, resolveParams } from "../game/settings.ts";
import { Fault } from "../runtime/errors.ts";
import { MAX_STEPS, type Machine, type Spec } from "../runtime/machine.ts";
import type { Action } from "../runtime/meta.ts";
import { solidify } from "../runtime/meter.ts";
import type { Checksum } from "./crc32.ts";
import type { BatchRequest, Frame, Run, Trace, TraceRequest } from "./protocol.ts";
import { offer, passingDigest } from "./replay.ts";
import { needed } from "./requests.ts";

/** Step lines are hashed in pieces of about this many characters. */
const HASH_PIECE = 8192;

function finished(machine: Machine): Run {
  const digest = solidify(machine.digestJson());
  return { end: machine.over ? "over" : "unfinished", steps: machine.steps, digest };
}

function broken(machine: Machine, error: unknown): Run {
  const ending = machine.ending(error);
  if (ending instanceof Fault)
    return { end: "fault", steps: machine.steps, digest: ending.digest() };
  return { end: "gave_up", steps: machine.steps, digest: null, at: ending.at };
}

function eventsJson(machine: Machine): string {
  let text = "";
  for (const emitted of machine.queue) text += (text && ",") + machine.eventJson(emitted);
  return `[${text}]`;
}

function actionJson(machine: Machine): string {
  const [verb, ...args] = toAction(machine.spec.meta, machine.move);
  let text = `["${verb}"`;
  for (const value of args) text += typeof value === "string" ? `,"${value}"` : `,${value}`;
  return `${text}]`;
}

/** Follows the completed steps of one run. */
class StepLog {
  private readonly checksum: Checksum;
  private readonly perceived: (number | null)[][] = [];
  private hash = 0;
  private unhashed = "";
  /** How much JSON the frames so far hold. */
  chars = 0;

  constructor(checksum: Checksum) {
    this.checksum = checksum;
  }

  /** `acted` is false for the step that a run starts from. */
  add(machine: Machine, acted: boolean): void {
    const action = acted ? actionJson(machine) : "null";
    const line = `[${action},${eventsJson(machine)},${machine.fullStateJson()}]`;
    this.unhashed += line;
    this.chars += line.length;
    if (this.unhashed.length > HASH_PIECE) this.flush();
    const { perceived } = machine.spec.meta;
    if (perceived.length > 0) this.perceived.push(perceived.map((_, i) => machine.perceive(i)));
  }

  frame(machine: Machine, acted: boolean): Frame {
    this.add(machine, acted);
    const perceived = this.perceived[this.perceived.length - 1];
    const digest = passingDigest(machine);
    this.chars += digest.length;
    return {
      action: acted ? toAction(machine.spec.meta, machine.move) : null,
      events: JSON.parse(eventsJson(machine)),
      full: JSON.parse(machine.fullStateJson()),
      digest,
      ...(perceived && { perceived }),
    };
  }

  addTo(run: Run, machine: Machine): Run {
    this.flush();
    run.hash = this.hash;
    if (machine.spec.meta.perceived.length > 0) run.perceived = this.perceived;
    return run;
  }

  private flush(): void {
    this.hash = this.checksum(this.unhashed, this.hash);
    this.unhashed = "";
  }
}

function playRun(
  machine: Machine,
  seed: number,
  bot: Bot,
  maxSteps: number,
  log: StepLog | null,
): Run {
  try {
    machine.begin(seed);
    log?.add(machine, false);
    while (!machine.over && machine.steps < maxSteps) {
      bot(machine);
      machine.step();
      log?.add(machine, true);
    }
    return finished(machine);
  } catch (error) {
    return broken(machine, error);
  }
}

export function playBatch(spec: Spec, request: BatchRequest, checksum: Checksum): { runs: Run[] } {
  const machine = bind(spec, resolveParams(spec.meta, request.params));
  const bot = findBots(machine, request.policy, request.seats);
  const maxSteps = request.max_steps ?? MAX_STEPS;
  machine.recording = Boolean(request.hash);
  const runs: Run[] = [];
  for (const seed of needed(request.seeds, "seeds")) {
    const log = request.hash ? new StepLog(checksum) : null;
    const run = playRun(machine, checkSeed(seed), bot, maxSteps, log);
    runs.push(log ? log.addTo(run, machine) : run);
    // Each further run could take as long.
    if (run.end === "gave_up") break;
  }
  return { runs };
}

class Tracer {
  machine: Machine;
  readonly actions: Action[] = [];
  readonly frames: Frame[] = [];
  readonly log: StepLog;
  private readonly request: TraceRequest;

  constructor(machine: Machine, request: TraceRequest, checksum: Checksum) {
    this.machine = machine;
    this.request = request;
    this.log = new StepLog(checksum);
  }

  /** Plays from `seed`, or from where the machine stands if that is null. */
  play(seed: number | null): Run & Pick<Trace, "more"> {
    const { request } = this;
    const given = request.actions;
    const bot = given ? null : findBots(this.machine, request.policy, request.seats);
    const maxSteps = request.max_steps ?? MAX_STEPS;
    this.machine.recording = true;
    try {
      if (seed !== null) this.machine.begin(seed);
      this.complete(false);
      while (given ? this.actions.length < given.length : !this.machine.over) {
        if (!this.machine.over && this.machine.steps >= maxSteps) break;
        if (this.isFull()) return { ...finished(this.machine), more: true };
        if (bot) this.actions.push(this.choose(bot));
        else if (!this.offer(given?.[this.actions.length] as Action)) return this.refused();
        this.machine.step();
        this.complete(true);
      }
      return finished(this.machine);
    } catch (error) {
      return broken(this.machine, error);
    }
  }

  private isFull(): boolean {
    const maxChars = this.request.max_chars ?? Number.MAX_SAFE_INTEGER;
    return this.log.chars > maxChars && this.frames.length > 1 && !this.machine.over;
  }

  private choose(bot: Bot): Action {
    bot(this.machine);
    return toAction(this.machine.spec.meta, this.machine.move);
  }

  private offer(action: Action): boolean {
    this.actions.push(action);
    return offer(this.machine, action);
  }

  private refused(): Run {
    const { steps } = this.machine;
    return { end: "refused", steps, digest: passingDigest(this.machine), refused: steps + 1 };
  }

  private complete(acted: boolean): void {
    const { machine } = this;
    if (machine.steps >= (this.request.from ?? 0)) this.frames.push(this.log.frame(machine, acted));
    if (!this.request.save_at?.includes(machine.steps)) return;
    this.machine = restoreMachine(machine.spec, writeSave(machine));
    this.machine.recording = true;
  }
}

export function traceRun(spec: Spec, request: TraceRequest, checksum: Checksum): Trace {
  const machine =
    request.save === undefined
      ? bind(spec, resolveParams(spec.meta, request.params))
      : restoreMachine(spec, request.save);
  const tracer = new Tracer(machine, request, checksum);
  const run = tracer.play(
    request.save === undefined ? checkSeed(request.seed ?? machine.spec.meta.seed) : null,
  );
  const save = run.end === "fault" || run.end === "gave_up" ? null : writeSave(tracer.machine);
  return {
    ...tracer.log.addTo(run, machine),
    actions: tracer.actions,
    save,
    frames: tracer.frames,
  };
}
