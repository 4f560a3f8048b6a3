// Random tic-tac-toe on boardgame.io, with its debug panel and its undo stack off.

import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
const { RandomBot, Simulate } = require("boardgame.io/ai");
const { Client } = require("boardgame.io/client");
const { INVALID_MOVE } = require("boardgame.io/core");

const CELLS = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const LINES = ["012", "345", "678", "036", "147", "258", "048", "246"].map((line) =>
  Array.from(line, Number),
);

const game = {
  setup: () => ({ board: CELLS.map(() => null) }),
  turn: { minMoves: 1, maxMoves: 1 },
  disableUndo: true,
  moves: {
    place({ G, ctx }, cell) {
      if (G.board[cell] !== null) return INVALID_MOVE;
      G.board[cell] = ctx.currentPlayer;
    },
  },
  endIf({ G: { board }, ctx }) {
    const mover = ctx.currentPlayer;
    if (LINES.some((line) => line.every((cell) => board[cell] === mover))) return { winner: mover };
    if (!board.includes(null)) return { draw: true };
  },
};

const client = Client({ game, numPlayers: 2, debug: false });
client.start();

const freeCells = (G) => CELLS.filter((cell) => G.board[cell] === null);
const bots = new RandomBot({
  enumerate: (G) => freeCells(G).map((cell) => ({ move: "place", args: [cell] })),
});

/** Whether the first player wins. */
export function byClient() {
  client.reset();
  for (;;) {
    const { G, ctx } = client.getState();
    if (ctx.gameover) return ctx.gameover.winner === "0";
    const free = freeCells(G);
    client.moves.place(free[Math.floor(Math.random() * free.length)]);
  }
}

export async function bySimulate() {
  const { state } = await Simulate({ game, bots, state: client.getInitialState() });
  return state.ctx.gameover.winner === "0";
}
