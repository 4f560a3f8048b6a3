// The runtime's TypeScript source as one text, which `playspec export` puts in each module.

import { readFileSync } from "node:fs";

// Each stands after those whose values it needs while the module loads.
const FILES = [
  "runtime/meta.ts",
  "runtime/errors.ts",
  "runtime/meter.ts",
  "runtime/ints.ts",
  "runtime/lists.ts",
  "runtime/texts.ts",
  "runtime/random.ts",
  "runtime/turns.ts",
  "runtime/machine.ts",
  "search/playouts.ts",
  "search/knowledge.ts",
  "search/tree.ts",
  "search/trials.ts",
  "search/search.ts",
  "game/values.ts",
  "game/actions.ts",
  "game/settings.ts",
  "game/saved-values.ts",
  "game/saved-turns.ts",
  "game/saves.ts",
  "game/bots.ts",
  "game/seats.ts",
  "game/history.ts",
  "game/logs.ts",
  "game/base-game.ts",
  "host/requests.ts",
  "host/replay.ts",
  "host/port.ts",
];

export function librarySource() {
  const parts = FILES.map((file) =>
    readFileSync(new URL(`src/${file}`, import.meta.url), "utf8")
      .replaceAll("\r\n", "\n")
      .replace(/^import [^;]*;\n+/gm, "")
      .replace(/^export /gm, "")
      .trim(),
  );
  return ["// ---- The runtime, the same for every game ----", ...parts].join("\n\n");
}
