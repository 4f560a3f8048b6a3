// Connects game.mjs to playspec: one JSON line in, one JSON line out.
//
//   node host.mjs [--no-trace] [MISTAKE...]
//
// Each MISTAKE names edits in mistakes.json, which are made to the game's source before it loads.

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { parseArgs } from "node:util";

const VERBS = ["sell", "haggle", "close"];

const read = (name) => readFileSync(new URL(name, import.meta.url), "utf8");

function plant(source, name) {
  const edits = JSON.parse(read("mistakes.json"))[name];
  if (!edits) throw new Error(`mistakes.json has no ${name}`);
  return Object.entries(edits).reduce((edited, [right, wrong]) => {
    if (!edited.includes(right)) throw new Error(`${name}: game.mjs has no ${right}`);
    return edited.replace(right, () => wrong);
  }, source);
}

const { values: flags, positionals: mistakes } = parseArgs({
  options: { "no-trace": { type: "boolean" } },
  allowPositionals: true,
});
const source = mistakes.reduce(plant, read("game.mjs"));
const { Game } = await import(`data:text/javascript,${encodeURIComponent(source)}`);

function run({ seed, params, actions, trace: traced }) {
  let step = 0;
  try {
    const game = new Game(seed, params);
    const trace = [game.digest()];
    for (const [verb, ...args] of actions) {
      step += 1;
      if (game.over || !VERBS.includes(verb) || !game[verb](...args)) return { refused: step };
      trace.push(game.digest());
    }
    return { digest: trace.at(-1), trace: traced && !flags["no-trace"] ? trace : undefined };
  } catch (error) {
    return { error: error.message, step };
  }
}

function answer(request) {
  switch (request.cmd) {
    case "hello":
      return { protocol: 1, name: "drift-probe-js", can: ["refuse"] };
    case "load":
      return request.spec.id === "drift_probe" ? { ok: true } : { skip: "not drift_probe" };
    case "run":
      return run(request);
    default:
      return { error: "unknown command" };
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  console.log(JSON.stringify({ id: request.id, ...answer(request) }));
}
