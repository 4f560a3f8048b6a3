/** Sends a game out as a log or a save, and takes a save in from another copy of the page. */

import { useRef, useState } from "preact/hooks";
import { download, readText } from "../download.ts";
import { Game, type Spec } from "../kernel.ts";
import { logText } from "../session/exports.ts";
import type { Session } from "../session/session.ts";
import { words } from "../words.ts";

const MAX_FILE_BYTES = 64 * 2 ** 20;

async function gameIn(spec: Spec, file: File): Promise<Game> {
  if (file.size > MAX_FILE_BYTES) throw new Error(words.fileTooLarge);
  const text = await readText(file);
  try {
    return Game.restore(spec, text);
  } catch (error) {
    throw text.includes('"playspec-replay/1"') ? new Error(words.fileIsLog) : error;
  }
}

/** `onOpened` is called once a save is on screen. */
export function Files({ session, onOpened }: { session: Session; onOpened?(): void }) {
  const { run, spec } = session;
  const picker = useRef<HTMLInputElement | null>(null);
  const [problem, setProblem] = useState<{ file: string; reason: string } | null>(null);
  const [offered, setOffered] = useState<Game | null>(null);
  const send = (kind: string, text: string) =>
    download(`${spec.meta.id}-${run.settings.seed}-step-${run.steps}.${kind}.json`, text);
  const adopt = (game: Game) => {
    setOffered(null);
    onOpened?.();
    session.adopt(game);
  };
  async function take(input: HTMLInputElement): Promise<void> {
    const file = input.files?.[0];
    if (!file) return;
    setProblem(null);
    setOffered(null);
    try {
      const game = await gameIn(spec, file);
      if (session.wouldLose(game)) setOffered(game);
      else adopt(game);
    } catch (error) {
      setProblem({ file: file.name, reason: (error as Error).message });
    }
    // Else choosing the same file again would not count as a change.
    input.value = "";
  }
  return (
    <div class="files">
      <button type="button" onClick={() => send("log", logText(run))}>
        {words.downloadLog}
      </button>
      <button
        type="button"
        disabled={!run.game || run.breakage !== null}
        onClick={() => run.game && send("save", run.game.save())}
      >
        {words.downloadSave}
      </button>
      <button type="button" onClick={() => picker.current?.click()}>
        {words.openSave}
      </button>
      <input ref={picker} type="file" hidden onChange={(event) => take(event.currentTarget)} />
      {problem && (
        <div role="alert" data-tone="yellow">
          {words.notOpened(problem.file)} <small>{problem.reason}</small>
        </div>
      )}
      {offered && (
        <div role="alert" data-tone="yellow">
          {words.openAsk(offered.steps)}
          <button type="button" onClick={() => setOffered(null)}>
            {words.cancel}
          </button>
          <button type="button" data-confirm="" onClick={() => adopt(offered)}>
            {words.confirm}
          </button>
        </div>
      )}
    </div>
  );
}
