/** What has happened since the viewer last moved, whole and in order, played out by tone and size. */

import { useLayoutEffect } from "preact/hooks";
import type { LogLine } from "../session/slot.ts";
import { animate, pop, shake, useStep } from "../widgets/motion.ts";
import { toneOf } from "../widgets/Text.tsx";
import { useTable } from "../widgets/table.ts";
import { words } from "../words.ts";

const UNSIZED = 0.4;

/** From 0 to 1: a size counts against the largest lately seen, since games differ in scale. */
function strength(line: LogLine, log: LogLine[]): number {
  if (line.size === null) return UNSIZED;
  const largest = Math.max(10, ...log.map(({ size }) => Math.abs(size ?? 0)));
  return Math.sqrt(Math.abs(line.size) / largest);
}

export function Ticker() {
  const { session, tree, log, news, legal, question } = useTable();
  const { steps } = session.run;
  // A newcomer needs the help first, and what setup said is in the log.
  const helpFirst = steps === 0 && tree.help && tree.widgets.some(({ type }) => type === "log");
  const lines = helpFirst ? [] : news;
  const band = useStep<HTMLDivElement, null>(null, (element) => {
    lines.forEach((line, index) => {
      const play = line.tone === "penalty" ? shake : pop;
      play(element.children[index], strength(line, log));
    });
    const toned = lines.filter((line) => line.tone !== "neutral");
    const [loudest] = toned.sort((a, b) => strength(b, log) - strength(a, log));
    const flash = document.querySelector<HTMLElement>(".flash");
    if (!loudest || !flash) return;
    flash.dataset.tone = loudest.tone;
    animate(flash, [{ opacity: strength(loudest, log) }, { opacity: 0 }], 1400);
  });
  useLayoutEffect(() => {
    const element = band.current;
    if (!element) return;
    // Only a band that has to scroll is a tab stop.
    element.tabIndex = element.scrollHeight > element.clientHeight ? 0 : -1;
    element.scrollTop = 0;
  }, [session.beat, session.epoch]);
  const help = steps === 0 || log.length === 0 ? tree.help : null;
  const invitation =
    help || (legal.size > 0 && !question && !session.spec.meta.hasPlayers && words.yourMove);
  return (
    <div class="ticker" role="status" ref={band}>
      {lines.map((line, index) => (
        <p key={`${steps} ${index}`} class="news" data-tone={toneOf(line)}>
          {line.text}
        </p>
      ))}
      {lines.length === 0 && invitation ? <p class="invitation">{invitation}</p> : null}
    </div>
  );
}
