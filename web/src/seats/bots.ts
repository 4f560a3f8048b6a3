/** The bots that a seat can be given to, and their turns. */

import { useEffect } from "preact/hooks";
import { actionText, type Meta } from "../kernel.ts";
import type { Session } from "../session/session.ts";
import { humanize, words } from "../words.ts";
import { search } from "./searcher.ts";
import { seatName, seatsOf } from "./seating.ts";

/** Long enough to see each move land. */
const PACE_MS = 700;
const STRENGTHS = ["search:20", "search:200", "search:2000"];

export function isSearch(bot: string): boolean {
  return bot.startsWith("search:");
}

/** The search at each strength, if it can be kept blind to secrets, and then the policies. */
export function botsOf({ state, search, policies }: Meta): string[] {
  const blind = search.redeals || !state.some(({ hidden }) => hidden);
  return [...(blind ? STRENGTHS : []), ...policies];
}

export function usualBot(meta: Meta): string {
  return botsOf(meta).find((bot) => bot === STRENGTHS[1]) ?? "default";
}

export function botName(bot: string): string {
  const strength = words.strengths[STRENGTHS.indexOf(bot)];
  return words.bot(strength ?? (isSearch(bot) ? bot : humanize(bot).toLowerCase()));
}

/** A playthrough sets the pace itself, so that it can look at the page between two bots' moves. */
function pause(): Promise<void> {
  return window.playspecPause?.() ?? new Promise((resolve) => setTimeout(resolve, PACE_MS));
}

async function takeTurn(session: Session, signal: AbortSignal): Promise<void> {
  const { run, spec } = session;
  const { game } = run;
  const seat = game?.mover ?? -1;
  const bot = seatsOf(session)?.[seat];
  if (!game || !bot || run.legal().length === 0 || session.held) return;
  const { steps } = game;
  try {
    const [found] = await Promise.all([isSearch(bot) ? search(game, bot, signal) : null, pause()]);
    if (signal.aborted || session.run !== run || game.steps !== steps) return;
    session.click(actionText(spec, found ?? game.choose(bot)));
  } catch (error) {
    session.tell({ text: words.botFailed(seatName(session, seat), (error as Error).message) });
  }
}

export function useBots(session: Session, moment: string): void {
  useEffect(() => {
    const turn = new AbortController();
    takeTurn(session, turn.signal);
    return () => turn.abort();
  }, [moment]);
}
