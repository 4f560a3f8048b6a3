/** The protocol of the built-in hosts, as a function from a request to its reply. */

import { Game } from "../game/game.ts";
import { restoreMachine } from "../game/saves.ts";
import { runScenarios } from "../game/scenarios.ts";
import { bind, bindPresets, resolveParams } from "../game/settings.ts";
import { SpecError } from "../runtime/errors.ts";
import type { Machine, Spec } from "../runtime/machine.ts";
import type { Action, Params } from "../runtime/meta.ts";
import { type Checksum, crc32 } from "./crc32.ts";
import { measureRuns } from "./measure.ts";
import { replayActions } from "./replay.ts";
import { answer, type Commands, listField, type Reply, type Request } from "./requests.ts";
import { playBatch, traceRun } from "./runs.ts";

export interface HandlerOptions {
  name: string;
  /** The spec that is loaded from the start. */
  spec?: Spec;
  /** Makes the spec of a `load` request. By default that is `spec` again. */
  load?: (request: Request) => Spec;
  /** The loaded spec, compiled to tell a bookkeeper of its resources. */
  withLedger?: () => Spec;
  /** A faster CRC-32, where the platform has one. */
  checksum?: Checksum | undefined;
  commands?: Commands;
}

function inspect(spec: Spec, request: Request): Reply {
  const game = new Game(spec, { seed: request.seed as number, params: request.params as Params });
  const actions = listField(request, "actions", []) as Action[];
  const events = actions.map((action) => game.act(action)).pop() ?? [];
  return {
    legal: game.legal(),
    feedback: events.map(({ text, tone, size }) => [text, tone, size]),
    refusals: listField(request, "refusals", []).map((action) => game.refusal(action as Action)),
    metrics: game.metrics(),
    view: game._view(),
  };
}

export function createHandler(options: HandlerOptions): (request: unknown) => Reply {
  const { name, checksum = crc32 } = options;
  let loaded = options.spec;
  let bound: { key: string; machine: Machine } | null = null;

  function current(): Spec {
    if (!loaded) throw new Error("no spec is loaded");
    return loaded;
  }

  /** Keeps the last machine, since its constants may have been dear. */
  function machineFor(request: Request): Machine {
    const spec = current();
    const params = resolveParams(spec.meta, request.params);
    const key = JSON.stringify(params);
    if (bound?.key !== key || bound.machine.spec !== spec)
      bound = { key, machine: bind(spec, params) };
    return bound.machine;
  }

  function load(request: Request): Reply {
    loaded = undefined;
    try {
      const spec = options.load?.(request) ?? options.spec;
      if (spec) bindPresets(spec);
      loaded = spec;
      return { ok: true };
    } catch (error) {
      if (error instanceof SpecError) return { errors: error.errors };
      throw error;
    }
  }

  function measure(request: Request): Reply {
    const spec = current();
    if (!request.ledger) return measureRuns(spec, request);
    if (!options.withLedger) throw new Error("this host keeps no ledger");
    return measureRuns(options.withLedger(), request);
  }

  const commands: Commands = {
    hello: () => ({ protocol: 1, name, can: ["refuse", "builtin"] }),
    load,
    run: (request) => replayActions(machineFor(request), request),
    batch: (request) => playBatch(machineFor(request), request, checksum),
    trace(request) {
      const machine =
        request.save == null ? machineFor(request) : restoreMachine(current(), request.save);
      return traceRun(machine, request, checksum);
    },
    scenarios(request) {
      const ids = request.ids == null ? undefined : (listField(request, "ids") as string[]);
      return { scenarios: runScenarios(current(), ids) };
    },
    measure,
    inspect: (request) => inspect(current(), request),
    ...options.commands,
  };
  return (request) => answer(commands, request);
}
