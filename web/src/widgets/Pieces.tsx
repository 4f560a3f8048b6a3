/** Cards and dice. */

import type { Item, Widget } from "../layout/tree.ts";
import { hasLargeItems } from "../source.ts";
import { words } from "../words.ts";
import { Control } from "./Control.tsx";
import { animate, useStep } from "./motion.ts";
import { Text } from "./Text.tsx";
import { useTable } from "./table.ts";

export interface PiecesProps {
  widget: Widget;
  swapped: boolean;
}

/** Where each pip sits in a three by three grid, counted from 0 at the top left. */
const PIPS: Record<string, number[]> = {
  1: [4],
  2: [2, 6],
  3: [2, 4, 6],
  4: [0, 2, 6, 8],
  5: [0, 2, 4, 6, 8],
  6: [0, 2, 3, 5, 6, 8],
};

export function faceOf({ icon, label, value, covered }: Item): string {
  return JSON.stringify([icon, label, value, covered]);
}

/** Plays `frames` on the face of each item that the step changed. */
export function useTurnOver(items: Item[], frames: Keyframe[], ms: number) {
  const faces = items.map(faceOf);
  return useStep<HTMLDivElement, string[]>(faces, (element, before) => {
    faces.forEach((face, index) => {
      if (face === before[index]) return;
      animate(element.children[index]?.querySelector(".face"), frames, ms);
    });
  });
}

function Empty({ widget }: { widget: Widget }) {
  return <p class="empty">{widget.empty ?? words.empty}</p>;
}

/** A silent face still needs a name if it can be clicked. */
function nameIfBlank(item: Item, index: number): string | undefined {
  const says = item.label || item.icon || item.value || item.text || item.facts?.length;
  return says ? undefined : `#${index + 1}`;
}

const DEAL = [{ translate: "0 12px", scale: 0.94 }, {}];

export function Cards({ widget, swapped }: PiecesProps) {
  const items = widget.items ?? [];
  const { spec } = useTable().session.source;
  const large = widget.large ?? hasLargeItems(spec, widget.at);
  const kind = large ? "card" : "chip";
  const wordy = items.some(
    ({ text = "", label = "" }) => text.length > 28 || /[!-~]{9}/.test(`${label} ${text}`),
  );
  return (
    <div
      class={`${kind}s`}
      ref={useTurnOver(items, DEAL, 260)}
      data-wordy={wordy ? "" : undefined}
      style={{ "--count": Math.max(items.length, 1) }}
    >
      {items.map((item, index) => (
        <Control
          key={index}
          item={item}
          kind={kind}
          swapped={swapped}
          name={nameIfBlank(item, index)}
        >
          <span class="face">
            <Text of={item} part="icon" />
            <Text of={item} part="value" />
            <Text of={item} part="label" />
            <Text of={item} part="text" />
            {large &&
              item.facts?.map((fact) => (
                <span key={fact.label} class="fact">
                  {fact.label} <Text of={fact} part="value" />
                </span>
              ))}
            <Text of={item} part="badge" />
          </span>
        </Control>
      ))}
      {items.length === 0 && <Empty widget={widget} />}
    </div>
  );
}

function DieFace({ item }: { item: Item }) {
  const pips = !item.icon && Object.hasOwn(PIPS, item.value ?? "") && PIPS[item.value ?? ""];
  if (!pips) {
    return (
      <>
        <Text of={item} part="icon" />
        <Text of={item} part="value" unseen={Boolean(item.icon)} />
      </>
    );
  }
  return (
    <span class="pips" role="img" aria-label={item.value} data-shows={`${item.at}#value`}>
      {pips.map((place) => (
        <i key={place} style={{ gridArea: `${Math.floor(place / 3) + 1} / ${(place % 3) + 1}` }} />
      ))}
    </span>
  );
}

const TUMBLE = [{ rotate: "-200deg", scale: 0.6 }, {}];

export function Dice({ widget, swapped }: PiecesProps) {
  const items = widget.items ?? [];
  return (
    <div class="tray" ref={useTurnOver(items, TUMBLE, 520)}>
      {items.map((item, index) => (
        <Control
          key={index}
          item={item}
          kind="die"
          swapped={swapped}
          name={nameIfBlank(item, index)}
        >
          <span class="face">
            <DieFace item={item} />
            <Text of={item} part="badge" />
          </span>
          <Text of={item} part="label" />
          <Text of={item} part="text" />
        </Control>
      ))}
      {items.length === 0 && <Empty widget={widget} />}
    </div>
  );
}
