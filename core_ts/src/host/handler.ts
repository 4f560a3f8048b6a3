/** The protocol of the built-in hosts, as a function from a request to its reply. */

import { NOT_POSSIBLE } from "../game/actions.ts";
import { Game } from "../game/game.ts";
import { runScenarios } from "../game/scenarios.ts";
import { bindPresets } from "../game/settings.ts";
import { SpecError } from "../runtime/errors.ts";
import type { Spec } from "../runtime/machine.ts";
import { type Checksum, crc32 } from "./crc32.ts";
import type {
  BatchRequest,
  Inspection,
  InspectRequest,
  LoadReply,
  LoadRequest,
  TraceRequest,
} from "./protocol.ts";
import { type RunRequest, replayActions } from "./replay.ts";
import { answer, type Commands, type Reply } from "./requests.ts";
import { playBatch, traceRun } from "./runs.ts";

export interface HandlerOptions {
  name: string;
  /** The spec that is loaded from the start. */
  spec?: Spec;
  /** Makes the spec of a `load` request. By default that is `spec` again. */
  load?: (request: LoadRequest) => Spec;
  /** A faster CRC-32, where the platform has one. */
  checksum?: Checksum | undefined;
  /** Further commands, which may ask for the loaded spec. */
  commands?: (current: () => Spec) => Commands;
}

function inspect(spec: Spec, request: InspectRequest): Inspection {
  const { seed, params, actions = [], refusals = [] } = request;
  const game = new Game(spec, { seed, params });
  const events = actions.map((action) => game.act(action)).pop() ?? [];
  const { mover, question } = game;
  const seat = request.seat ?? mover ?? 0;
  const onlooks = spec.meta.hasPlayers && seat !== mover;
  return {
    legal: onlooks ? [] : game.legal(),
    feedback: events
      .filter(({ seenBy }) => seenBy?.includes(seat) ?? true)
      .map(({ text, tone, size, texts, sizes }) =>
        texts && sizes ? [texts[seat] ?? null, tone, sizes[seat] ?? null] : [text, tone, size],
      ),
    refusals: refusals.map((action) => (onlooks ? NOT_POSSIBLE : game.refusal(action))),
    metrics: game.metrics(),
    view: game._view(seat),
    ...((spec.meta.hasPlayers || spec.meta.hasQuestions) && {
      mover,
      question,
      scores: game.scores(),
      observed: game.observe(seat),
    }),
  };
}

export function createHandler(options: HandlerOptions): (request: unknown) => Reply {
  const { name, checksum = crc32 } = options;
  let loaded = options.spec;

  function current(): Spec {
    if (!loaded) throw new Error("no spec is loaded");
    return loaded;
  }

  function load(request: LoadRequest): LoadReply {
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

  const commands: Commands = {
    hello: () => ({ protocol: 1, name, can: ["refuse", "builtin"] }),
    load,
    run: (request: RunRequest) => replayActions(current(), request),
    batch: (request: BatchRequest) => playBatch(current(), request, checksum),
    trace: (request: TraceRequest) => traceRun(current(), request, checksum),
    scenarios: ({ ids }: { ids?: string[] }) => ({ scenarios: runScenarios(current(), ids) }),
    inspect: (request: InspectRequest) => inspect(current(), request),
    ...options.commands?.(current),
  };
  return (request) => answer(commands, request);
}
