/** Searches in a worker, so that the page answers taps while a bot thinks. */

import { type Action, Game, type Spec } from "../kernel.ts";

type Reply = { action: Action } | { error: string };

let scripts: string[] = [];
let idle: Worker | null = null;

/** Call while the page's script first runs: the compiled game is the script before it. */
export function rememberScripts(): void {
  const own = document.currentScript;
  scripts = [own?.previousElementSibling, own].map((script) => `${script?.textContent}\n`);
}

export function serveSearches(spec: Spec): void {
  self.onmessage = ({ data: { save, bot } }) => {
    try {
      self.postMessage({ action: Game.restore(spec, save).choose(bot) });
    } catch (error) {
      self.postMessage({ error: (error as Error).message });
    }
  };
}

function newWorker(): Worker {
  return new Worker(URL.createObjectURL(new Blob(scripts, { type: "text/javascript" })));
}

/** The move of `search:N`. Aborting stops the worker, and the promise then never settles. */
export function search(game: Game, bot: string, signal: AbortSignal): Promise<Action> {
  return new Promise((resolve, reject) => {
    const worker = idle ?? newWorker();
    idle = null;
    const stop = () => worker.terminate();
    signal.addEventListener("abort", stop);
    worker.onerror = ({ message }) => reject(new Error(message ?? "the worker did not start"));
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      signal.removeEventListener("abort", stop);
      idle?.terminate();
      idle = worker;
      if ("error" in data) reject(new Error(data.error));
      else resolve(data.action);
    };
    worker.postMessage({ save: game.save(), bot });
  });
}
