import { words } from "../words.ts";
import { toneOf } from "./Text.tsx";
import { useTable } from "./table.ts";

/** Newest first, so that what matters is in sight without scrolling. */
export function Log() {
  const { log, news } = useTable();
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so keys must reach it
    <ol class="lines" tabIndex={0} aria-label={words.log}>
      {[...log].reverse().map((line, index) => (
        <li key={index} data-tone={toneOf(line)} data-fresh={index < news.length ? "" : undefined}>
          {line.text}
        </li>
      ))}
      {log.length === 0 && <li class="empty">{words.logEmpty}</li>}
    </ol>
  );
}
