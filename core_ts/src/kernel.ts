/** The `ts` host: the built-in protocol, with a front end and a compiler behind `load`. */

import { compileExpression } from "./compiler/program.ts";
import { compileTypeScript } from "./compiler/typescript.ts";
import { checkSpec } from "./front/check/spec.ts";
import type { Model } from "./front/model.ts";
import { readJson } from "./front/read/json.ts";
import { isObject } from "./game/values.ts";
import type { Checksum } from "./host/crc32.ts";
import { createHandler } from "./host/handler.ts";
import { measureRuns } from "./host/measure.ts";
import type { BatchRequest, LoadRequest, MeasureRequest, Measures } from "./host/protocol.ts";
import { tryRedeals } from "./host/redeals.ts";
import type { Reply } from "./host/requests.ts";
import { buildSpec, readModel } from "./load.ts";
import { reject } from "./runtime/errors.ts";
import type { Spec } from "./runtime/machine.ts";

export interface KernelOptions {
  /** The runtime's own source, which an exported module carries. */
  library: string;
  checksum?: Checksum | undefined;
}

function modelOf({ spec, path, files }: LoadRequest): Model {
  if (spec !== undefined) return checkSpec(readJson(JSON.stringify(spec), "the spec"));
  if (typeof path !== "string" || !isObject(files))
    throw new Error("load takes spec, or path and files");
  const texts = new Map(Object.entries(files));
  return readModel(texts.get(path) ?? reject("", `cannot read ${path}`), {
    path,
    read: (name) => texts.get(name),
  });
}

export function createKernel({ library, checksum }: KernelOptions): (request: unknown) => Reply {
  let model: Model | null = null;
  let withLedger: Spec | null = null;
  let pointers: string[] = [];

  function current(): Model {
    if (!model) throw new Error("no spec is loaded");
    return model;
  }

  function compile({ target }: { target?: string }): { source: string } {
    if (target === "page") return { source: compileExpression(current()) };
    if (target === "typescript") return { source: compileTypeScript(current(), library) };
    throw new Error('the target is "page" or "typescript"');
  }

  function measure(spec: Spec, request: MeasureRequest): Measures {
    if (!request.ledger) return measureRuns(spec, request);
    withLedger ??= buildSpec(current(), { ledger: true });
    return measureRuns(withLedger, request);
  }

  return createHandler({
    name: "ts",
    checksum,
    commands: (loaded) => ({
      compile,
      pointers: () => ({ pointers }),
      measure: (request: MeasureRequest) => measure(loaded(), request),
      redeal: (request: BatchRequest) => tryRedeals(loaded(), request),
    }),
    load(request) {
      model = null;
      withLedger = null;
      model = modelOf(request);
      const spec = buildSpec(model);
      pointers = spec.pointers;
      return spec;
    },
  });
}
