/** One gesture is one action: double clicks, long presses and held keys. */

/**
 * Only a click that the browser counts as a second one, on the same spot and this soon, is half
 * of a double click. A slower, a third or a moved click is someone playing fast.
 */
const DOUBLE_CLICK_MS = 400;
const SAME_SPOT_PX = 10;
const LONG_PRESS_MS = 450;

interface Spot {
  clientX: number;
  clientY: number;
}

let last: (Spot & { time: number }) | null = null;
let pressCount = 0;
let pressTime = 0;
let held: (Spot & { timer: number }) | null = null;
let pressIsSpent = false;

function isNear(a: Spot, b: Spot): boolean {
  return Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) <= SAME_SPOT_PX;
}

/** Call when a click has done its work, so that a slow step does not use up the interval. */
export function noteClick({ clientX, clientY }: Spot): void {
  last = { clientX, clientY, time: performance.now() };
}

export function awaitLongPress(event: PointerEvent, act: () => void): void {
  if (event.button !== 0) return;
  const timer = setTimeout(() => {
    held = null;
    pressIsSpent = true;
    act();
  }, LONG_PRESS_MS);
  held = { clientX: event.clientX, clientY: event.clientY, timer };
}

function release(): void {
  clearTimeout(held?.timer);
  held = null;
}

function swallow(event: Event): void {
  event.preventDefault();
  event.stopPropagation();
}

function screenClick(event: MouseEvent, count: number): void {
  release();
  const isSecond =
    count === 2 && last && isNear(last, event) && pressTime - last.time < DOUBLE_CLICK_MS;
  // A click with no count comes from a key or a script, never from the end of a long press.
  const endsPress = pressIsSpent && (count > 0 || event.type === "contextmenu");
  if (isSecond || endsPress) swallow(event);
}

/** Listens on the whole document: what lies under a second click is often no longer the first. */
export function guardClicks(): void {
  const on = <K extends keyof DocumentEventMap>(
    type: K,
    listener: (event: DocumentEventMap[K]) => void,
  ) => document.addEventListener(type, listener, true);
  on("click", (event) => screenClick(event, event.detail));
  on("contextmenu", (event) => screenClick(event, pressCount));
  on("mousedown", (event) => {
    pressCount = event.detail;
    pressTime = event.timeStamp;
  });
  on("pointerdown", () => {
    release();
    pressIsSpent = false;
    pressCount = 0;
  });
  on("pointermove", (event) => held && !isNear(held, event) && release());
  on("pointerup", release);
  on("pointercancel", release);
  on("keydown", (event) => {
    pressIsSpent = false;
    pressCount = 0;
    if (event.repeat && event.key === "Enter" && event.target instanceof HTMLButtonElement) {
      swallow(event);
    }
  });
}
