/** What a bot would do now. It asks a copy of the game, so the run stays as it is. */

import { useEffect, useState } from "preact/hooks";
import { actionText } from "../kernel.ts";
import { isSearch, usualBot } from "../seats/bots.ts";
import { search } from "../seats/searcher.ts";
import type { PaneProps } from "./pane.ts";

export function Hint({ session }: PaneProps) {
  const { spec, run } = session;
  const bot = usualBot(spec.meta);
  const moment = `${session.epoch} ${session.beat}`;
  const [asked, setAsked] = useState<string | null>(null);
  const [answer, setAnswer] = useState<{ moment: string; text: string; action?: string }>();
  useEffect(() => {
    const { game } = run;
    if (asked !== moment || !game) return;
    const asking = new AbortController();
    const ask = async () =>
      isSearch(bot) ? search(game, bot, asking.signal) : game.clone().choose(bot);
    ask().then(
      (found) => setAnswer({ moment, text: `${bot} plays`, action: actionText(spec, found) }),
      ({ message }) => setAnswer({ moment, text: message }),
    );
    return () => asking.abort();
  }, [asked, moment]);
  const { text = asked === moment ? "Thinking…" : "", action } =
    answer?.moment === moment ? answer : {};
  return (
    <div class="row">
      <button type="button" disabled={run.legal().length === 0} onClick={() => setAsked(moment)}>
        Hint
      </button>
      <output>{text}</output>
      {action && (
        <button type="button" data-hint={action} onClick={() => session.click(action)}>
          {action}
        </button>
      )}
    </div>
  );
}
