/** Animation. It only ever shows what is already decided and saved, and moves no layout. */

import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useTable } from "./table.ts";

const EASE = "cubic-bezier(.2,.9,.3,1.2)";
const calm = self.matchMedia?.("(prefers-reduced-motion: reduce)");

export function animate(element: Element | null | undefined, frames: Keyframe[], ms: number): void {
  if (!calm.matches) element?.animate(frames, { duration: ms, easing: EASE });
}

export function pop(element: Element | null | undefined, strength: number): void {
  animate(element, [{ scale: 1 + 0.3 * strength }, { scale: 1 }], 320);
}

export function shake(element: Element | null | undefined, strength: number): void {
  const swings = [0, -8, 7, -5, 3, 0].map((px) => ({ translate: `${px * strength}px` }));
  if (strength > 0) animate(element, swings, 360);
}

export function unit(amount: number | null | undefined): number {
  return Math.max(0, Math.min(1, amount ?? 0));
}

/** Gives a ref, and calls `play` on its element after each step, with `value` as it was before. */
export function useStep<E extends Element, T>(
  value: T,
  play: (element: E, before: T) => void,
): RefObject<E | null> {
  const { beat, epoch } = useTable().session;
  const element = useRef<E | null>(null);
  const seen = useRef({ beat, epoch, value });
  useLayoutEffect(() => {
    const before = seen.current;
    seen.current = { beat, epoch, value };
    if (element.current && before.beat !== beat && before.epoch === epoch) {
      play(element.current, before.value);
    }
  });
  return element;
}
