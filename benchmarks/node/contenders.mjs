// Answers {contender, runs, ...} with the CPU seconds that it took, and what came of the runs.

import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { crc32 } from "../../core_ts/src/host/crc32.ts";
import { Game, load } from "../../core_ts/src/index.ts";
import { createKernel } from "../../core_ts/src/kernel.ts";
import { batchSeed } from "../../core_ts/src/runtime/random.ts";

const BATCH = 1000;
const handle = createKernel({ library: "" });
const fromRoot = (path) => import(pathToFileURL(path).href);

function ask(request) {
  const reply = handle(request);
  if (reply.error || reply.errors) throw new Error(JSON.stringify(reply));
  return reply;
}

/** The text that printing the digests of seeds 1 to `runs` would write, in pieces. */
function printed(runs, digestsOf) {
  const pieces = [];
  for (let first = 1; first <= runs; first += BATCH) {
    const seeds = Array.from({ length: Math.min(BATCH, runs - first + 1) }, (_, i) => first + i);
    pieces.push(digestsOf(seeds).join("\n"));
  }
  return pieces;
}

function moveAtRandom(game) {
  const legal = game.legal();
  game.act(legal[Math.floor(Math.random() * legal.length)]);
}

async function countWins(runs, playout) {
  let wins = 0;
  for (let run = 0; run < runs; run++) if (await playout()) wins += 1;
  return wins;
}

/** Each prepares, and gives the function to time. That gives a number, or digests to sum up. */
const contenders = {
  load({ path, files }) {
    return () => Number(ask({ cmd: "load", path, files }).ok);
  },

  digests({ runs, policy, params }) {
    const batch = (seeds) => ask({ cmd: "batch", seeds, policy, params }).runs;
    return () => printed(runs, (seeds) => batch(seeds).map((run) => run.digest));
  },

  async handwritten({ runs }) {
    const { run } = await fromRoot("benchmarks/handwritten/ashdeck.mjs");
    return () => printed(runs, (seeds) => seeds.map(run));
  },

  playouts({ runs }) {
    const request = { cmd: "measure", start: 0, count: runs, policy: "random" };
    return () => ask(request).metrics.won.reduce((wins, won) => wins + won);
  },

  playoutsByGame({ runs, text }) {
    const spec = load(text);
    return () => {
      let wins = 0;
      for (let run = 0; run < runs; run++) {
        const game = new Game(spec);
        while (!game.over) moveAtRandom(game);
        if (game.won) wins += 1;
      }
      return wins;
    };
  },

  /** Gives the number of steps. Starting the games is part of their cost. */
  steps({ runs, text }) {
    const spec = load(text);
    return () => {
      let steps = 0;
      for (let seed = 1; seed <= runs; seed++) {
        const game = new Game(spec, { seed });
        while (!game.over) moveAtRandom(game);
        steps += game.steps;
      }
      return steps;
    };
  },

  /** Clones each position of one run in turn. Gives how many clones differ from their source. */
  clones({ runs, text }) {
    const game = new Game(load(text));
    const positions = [];
    for (; !game.over; game.act(game.choose())) positions.push(game.clone());
    // Kept, so that the engine cannot leave the copying out.
    const kept = [...positions];
    return () => {
      for (let i = 0; i < runs; i++) kept[i % kept.length] = positions[i % kept.length].clone();
      return kept.filter((clone, i) => clone.save() !== positions[i].save()).length;
    };
  },

  /** Searches the first position of a game, with this many playouts each time. */
  searches({ runs, text, playouts }) {
    const spec = load(text);
    return () => {
      for (let seed = 1; seed <= runs; seed++)
        new Game(spec, { seed }).choose(`search:${playouts}`);
      return 0;
    };
  },

  /** Gives the one argument of the move that the search makes after these actions. */
  searchedMove({ seed, actions, playouts }) {
    const request = { cmd: "trace", seed, actions, from: actions.length + 1 };
    const { save } = ask(request);
    const next = { cmd: "trace", save, policy: `search:${playouts}`, max_steps: request.from };
    return () => ask(next).actions[0][1];
  },

  /** Counts seat 0's wins by the rollout policy and by the search, on the same seeds. */
  pairedWins({ runs, text, playouts }) {
    const spec = load(text);
    const { rollout } = spec.meta.search;
    const wins = (seed, first) => {
      const game = new Game(spec, { seed });
      game.play({ seats: [first, ...Array(game.seats - 1).fill(rollout)] });
      return game.won;
    };
    return () => {
      const counts = { both: 0, onlyPolicy: 0, onlySearch: 0 };
      for (let run = 0; run < runs; run++) {
        const seed = batchSeed(1, run);
        const [usual, searched] = [wins(seed, rollout), wins(seed, `search:${playouts}`)];
        if (usual || searched)
          counts[usual === searched ? "both" : usual ? "onlyPolicy" : "onlySearch"]++;
      }
      return counts;
    };
  },

  async boardgameIo({ runs, way }) {
    const rival = await fromRoot("benchmarks/rivals/boardgame-io.mjs");
    return () => countWins(runs, rival[way]);
  },
};

async function lap(request) {
  const play = await contenders[request.contender](request);
  const began = process.cpuUsage();
  const result = await play();
  const { user, system } = process.cpuUsage(began);
  const outcome = Array.isArray(result) ? crc32(result.join("\n"), 0) : result;
  return { seconds: (user + system) / 1e6, outcome };
}

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  const reply = await lap(request).catch((error) => ({ error: String(error) }));
  console.log(JSON.stringify({ id: request.id, ...reply }));
}
