/** One gesture is one action: double clicks, long presses and held keys. */

/**
 * Only a click that the browser counts as a second one, on the same spot and this soon, is half
 * of a double click. A slower, a third or a moved click is someone playing fast.
 */
const DOUBLE_CLICK_MS = 400;
const SAME_SPOT_PX = 10;
const LONG_PRESS_MS = 450;
/** A finger or a key that strikes again this soon has not seen what the first stroke changed. */
const SETTLING_MS = 450;
const FINGER_PX = 48;

interface Spot {
  clientX: number;
  clientY: number;
}

let last: (Spot & { time: number }) | null = null;
let pressCount = 0;
let pressTime = 0;
let held: (Spot & { timer: number }) | null = null;
let pressIsSpent = false;
let isTouch = false;
/** The controls around the last tap, or the one that a key last pressed, as they were then. */
let before: { meaning: string; box: DOMRect }[] = [];
let byKey = false;

function isNear(a: Spot, b: Spot, reach = SAME_SPOT_PX): boolean {
  return Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) <= reach;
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

/** A button's figures, such as the rolls that are left, change without changing what it does. */
function meaningOf(control: HTMLElement): string {
  const { action, step } = control.dataset;
  const face = control.querySelector(".title")?.textContent.replace(/\d/g, "");
  return [action, step, face ?? control.textContent].join("\n");
}

function holds({ left, right, top, bottom }: DOMRect, { clientX, clientY }: Spot): boolean {
  return left <= clientX && clientX <= right && top <= clientY && clientY <= bottom;
}

/** Whether a tap or a key has hit a control that meant something else a moment ago. */
function hitsNewControl(event: MouseEvent, control: HTMLElement, isKey: boolean): boolean {
  if (!last || isKey !== byKey || pressTime - last.time >= SETTLING_MS) return false;
  if (!isKey && !isNear(last, event, FINGER_PX)) return false;
  const meaning = meaningOf(control);
  // A finger between two buttons is given to the nearer, so only a control under it can differ.
  const known = isKey ? before : before.filter(({ box }) => holds(box, event));
  return !(known.length > 0 ? known : before).some((it) => it.meaning === meaning);
}

function screenStroke(event: MouseEvent, isKey: boolean): void {
  const control = (event.target as Element).closest<HTMLElement>("button");
  if (!control || control.closest(".drawer")) return;
  if (hitsNewControl(event, control, isKey)) {
    // Someone who hammers on through the end of a game must stop before the result can go.
    if (last && control.matches("[data-again]")) last.time = performance.now();
    swallow(event);
    return;
  }
  byKey = isKey;
  before = (isKey ? [control] : [...document.querySelectorAll("button")]).flatMap((it) => {
    const box = it.getBoundingClientRect();
    const isClose =
      isKey || (box.top - FINGER_PX <= event.clientY && event.clientY <= box.bottom + FINGER_PX);
    return isClose ? { meaning: meaningOf(it), box } : [];
  });
}

function screenClick(event: MouseEvent, count: number): void {
  release();
  const isSecond =
    !isTouch &&
    count === 2 &&
    last &&
    isNear(last, event) &&
    pressTime - last.time < DOUBLE_CLICK_MS;
  // A click with no count comes from a key or a script, never from the end of a long press.
  const endsPress = pressIsSpent && (count > 0 || event.type === "contextmenu");
  if (isSecond || endsPress) swallow(event);
  else if (event.type === "click" && event.isTrusted && (isTouch || count === 0)) {
    screenStroke(event, !isTouch);
  }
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
  on("pointerdown", (event) => {
    isTouch = event.pointerType !== "mouse";
    byKey = false;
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
    pressTime = event.timeStamp;
    isTouch = false;
    // Someone who moves the focus has looked.
    if (event.key !== "Enter" && event.key !== " ") byKey = false;
    if (event.repeat && event.key === "Enter" && event.target instanceof HTMLButtonElement) {
      swallow(event);
    }
  });
}
