/**
 * A playthrough's eyes, put into the page by Playwright and never shipped in it. It reads only
 * what a player could: the document as laid out.
 */

interface Aim {
  x: number;
  y: number;
  alt: boolean;
}

const ATTRIBUTES = ["data-action", "data-action-alt"];
const ALL_TRIED = 150;
const SHARE_TRIED = 40;
const BOT_WAIT_MS = 5000;

function all(selector: string): HTMLElement[] {
  return [...document.querySelectorAll<HTMLElement>(selector)];
}

function isVisible(element: Element): boolean {
  return element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
}

function settle(): void {
  for (const animation of document.getAnimations()) animation.cancel();
}

function centre(element: Element): { x: number; y: number } {
  const { left, top, width, height } = element.getBoundingClientRect();
  return { x: left + width / 2, y: top + height / 2 };
}

function elementOver(element: Element): Element | null {
  const { x, y } = centre(element);
  return document.elementFromPoint(x, y);
}

/** A script can scroll a box that hides its overflow, but a player cannot. */
function scrolledOutOfReach(element: Element): boolean {
  for (let box = element.parentElement; box; box = box.parentElement) {
    const { overflowX, overflowY } = getComputedStyle(box);
    const { scrollLeft, scrollTop } = box === document.body ? document.documentElement : box;
    if ((overflowX === "hidden" && scrollLeft) || (overflowY === "hidden" && scrollTop))
      return true;
  }
  return false;
}

/** Scrolls to a control, and says why it cannot be clicked, if it cannot. */
function obstacle(element: HTMLElement): string | null {
  if (!isVisible(element)) return "is not visible";
  if (element.contains(elementOver(element))) return null;
  // A tall dock can reach past the middle of the screen.
  for (const block of ["center", "start"] as const) {
    element.scrollIntoView({ block, inline: "center", behavior: "instant" });
    if (element.contains(elementOver(element))) break;
  }
  const over = elementOver(element);
  if (!over || scrolledOutOfReach(element)) return "cannot be scrolled to";
  if (element.contains(over)) return null;
  return `is covered by ${[over.localName, ...over.classList].join(".")}`;
}

function controls(): { action: string; element: HTMLElement; alt: boolean }[] {
  return ATTRIBUTES.flatMap((attribute) =>
    all(`[${attribute}]:not(:disabled, [aria-disabled="true"])`).map((element) => ({
      action: element.getAttribute(attribute) ?? "",
      element,
      alt: attribute === "data-action-alt",
    })),
  );
}

/** Controls that choose an action's first arguments: `play(0)` leads to `play(0, 2)`. */
function stepControls(): { action: string; element: HTMLElement }[] {
  return all("[data-step]").flatMap((element) =>
    (element.dataset.step ?? "").split("|").map((action) => ({ action, element })),
  );
}

/** The control that takes an action, or else the one that gets furthest towards it. */
function aimAtAction(text: string): (Aim & { ends: boolean }) | string | null {
  const direct = controls().filter(({ action }) => action === text);
  const leading = stepControls()
    .filter(({ action }) => action === text || text.startsWith(`${action.slice(0, -1)},`))
    .sort((a, b) => b.action.length - a.action.length);
  const aim = aimAt(direct.length > 0 ? direct : leading);
  return aim && typeof aim === "object" ? { ...aim, ends: direct.length > 0 } : aim;
}

/** All the words in the game's part of the document, whether or not they are drawn. */
function everyWord(): string {
  const told = all(".game [title], .game [aria-label], .game [data-explain]").flatMap(
    ({ title, ariaLabel, dataset }) => [title, ariaLabel, dataset.explain],
  );
  return [document.querySelector(".game")?.textContent, ...told].join("\n");
}

let releaseBot: (() => void) | null = null;
window.playspecPause = () =>
  new Promise((resolve) => {
    releaseBot = resolve;
  });

/** Lets the bot that is to move do so. It gives up after a while, to be called again. */
async function awaitBot(step: number): Promise<boolean> {
  const stepsNow = () => JSON.parse(window.playspec._save() ?? "{}").steps;
  for (const until = Date.now() + BOT_WAIT_MS; Date.now() < until; ) {
    if (stepsNow() !== step - 1 || document.querySelector(".notice")) return true;
    releaseBot?.();
    releaseBot = null;
    await new Promise((resolve) => setTimeout(resolve, 15));
  }
  return false;
}

function shownTexts(): Record<string, string[]> {
  const shown: Record<string, string[]> = {};
  for (const element of all("[data-shows]").filter(isVisible)) {
    const name = element.dataset.shows as string;
    shown[name] ??= [];
    shown[name].push(element.matches(".pips") ? `${element.children.length}` : element.textContent);
  }
  return shown;
}

/** Scrolling to each of a thousand controls takes seconds, so each step tries another share. */
function tried(
  every: { action: string; element: HTMLElement }[],
  step: number,
): [action: string, obstacle: string | null][] {
  const stride = every.length > ALL_TRIED ? Math.ceil(every.length / SHARE_TRIED) : 1;
  return every.map(({ action, element }, index) => [
    action,
    (index + step) % stride === 0 ? obstacle(element) : null,
  ]);
}

function read(step: number) {
  settle();
  const { playspec } = window;
  const end = document.querySelector<HTMLElement>("[data-end]")?.dataset.end ?? null;
  const { scrollWidth, clientWidth } = document.documentElement;
  return {
    save: playspec._save(),
    fault: end === "fault" ? playspec.digest() : null,
    end,
    seat: all("[data-seat]").map(({ dataset }) => Number(dataset.seat))[0] ?? null,
    controls: tried(controls(), step),
    steps: tried(stepControls(), step),
    question: document.querySelector("[data-question]")?.textContent ?? null,
    words: everyWord(),
    searches: all("[data-find]").map((field) => field.dataset.find),
    shown: shownTexts(),
    news: all(".news").map((line) => line.textContent),
    overflow: Math.max(0, scrollWidth - clientWidth),
  };
}

/** Where to click the first of these that can be clicked, or why none can. */
function aimAt(candidates: { element: HTMLElement; alt?: boolean }[]): Aim | string | null {
  settle();
  let why: string | null = null;
  for (const { element, alt = false } of candidates) {
    why = obstacle(element);
    if (!why) return { ...centre(element), alt };
  }
  return why;
}

const probe = {
  read,
  action: aimAtAction,
  awaitBot,
  element: (selector: string) => aimAt(all(selector).map((element) => ({ element }))),
};

Object.assign(window, { playspecProbe: probe });
