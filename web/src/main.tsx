/**
 * The page's script is also its search worker's, so that the file holds the kernel once. No module
 * may therefore count on a document while it loads.
 */

import { render } from "preact";
import { createApi } from "./api.ts";
import { type Compiled, link } from "./kernel.ts";
import { App } from "./screen/App.tsx";
import { applyAccent } from "./screen/accent.ts";
import { rememberScripts, serveSearches } from "./seats/searcher.ts";
import { addressHas, addressHasBadSeed, addressSeed } from "./session/address.ts";
import { Session } from "./session/session.ts";
import { readSource } from "./source.ts";
import { guardClicks } from "./widgets/clicks.ts";
import { words } from "./words.ts";

declare global {
  interface Window {
    playspec: ReturnType<typeof createApi>;
    playspecCompiled: Compiled;
    playspecPause?(): Promise<void>;
  }
}

const spec = link(self.playspecCompiled);
let current: Session | undefined;

function start(): Session {
  const root = document.getElementById("app") as HTMLElement;
  const session = new Session(spec, readSource());
  applyAccent(session.source.spec.view?.accent, spec.meta.id);
  session.onChange = () => render(<App session={session} />, root);
  const draw = () =>
    addressHasBadSeed() && !session.notice?.kept
      ? session.tell({ text: words.badSeed })
      : session.onChange();
  draw();
  guardClicks();
  addEventListener("hashchange", () => {
    const seed = addressSeed();
    if (seed !== null && seed !== session.run.settings.seed) session.open(seed);
    else draw();
  });
  document.addEventListener("visibilitychange", () => document.hidden || session.catchUp());
  return session;
}

function session(): Session {
  current ??= start();
  return current;
}

if (self.document) {
  rememberScripts();
  window.playspec = createApi(spec, session);
  // The `web` host brings its own runs, so it opens the page without beginning one.
  if (!addressHas("idle")) session();
} else serveSearches(spec);
