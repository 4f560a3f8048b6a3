/** Stats and meters. */

import type { Widget } from "../layout/tree.ts";
import { animate, pop, unit, useStep } from "./motion.ts";
import { Text } from "./Text.tsx";

/** Pops the value when it changes, and floats the difference up from a number. */
function useChange(value: Widget["value"]) {
  return useStep<HTMLDivElement, typeof value>(value, (element, before) => {
    if (before === value) return;
    pop(element.querySelector(".value"), 0.8);
    const change = before === "" || value === "" ? 0 : Number(value) - Number(before);
    const float = element.querySelector<HTMLElement>(".change");
    if (!float || !Number.isSafeInteger(change) || change === 0) return;
    float.dataset.change = change > 0 ? `+${change}` : `−${-change}`;
    const rise = [
      { opacity: 1, translate: "0 0.3em" },
      { opacity: 1, translate: "0 -0.3em", offset: 0.93 },
      { opacity: 0, translate: "0 -0.6em" },
    ];
    animate(float, rise, 1800);
  });
}

export function Stat({ widget }: { widget: Widget }) {
  return (
    <div class="figure" ref={useChange(widget.value)}>
      <Text of={widget} part="label" />
      <div class="reading">
        <Text of={widget} part="icon" />
        <Text of={widget} part="value" />
      </div>
      <Text of={widget} part="note" />
      <span class="change" aria-hidden="true" />
    </div>
  );
}

export function Meter({ widget }: { widget: Widget }) {
  const { min = 0, max = 0 } = widget;
  const span = max - min;
  const filled = span > 0 ? unit((Number(widget.value) - min) / span) : 1;
  const notches = span > 1 && span <= 12 ? span : 1;
  return (
    <div class="figure" ref={useChange(widget.value)}>
      <div class="reading">
        <Text of={widget} part="icon" />
        <Text of={widget} part="label" />
        <span class="fraction">
          <Text of={widget} part="value" /> / <Text of={widget} part="max" />
        </span>
      </div>
      <div class="bar" aria-hidden="true" style={{ "--filled": filled, "--notches": notches }} />
      <Text of={widget} part="note" />
      <span class="change" aria-hidden="true" />
    </div>
  );
}
