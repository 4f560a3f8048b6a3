/** Where the designer was in the drawer. It outlives a rebuild, and the page of errors between. */

import { useLayoutEffect, useState } from "preact/hooks";

const KEY = "playspec:drawer";

function recalled(): Record<string, unknown> {
  try {
    return { ...JSON.parse(sessionStorage.getItem(KEY) ?? "{}") };
  } catch {
    return {};
  }
}

function remember(name: string, value: unknown): void {
  try {
    sessionStorage.setItem(KEY, JSON.stringify({ ...recalled(), [name]: value }));
  } catch {
    // Without storage the drawer opens at its top.
  }
}

/** One of some choices; the first, unless another was chosen and is still there. */
export function useChoice<T>(name: string, choices: readonly T[]): [T, (choice: T) => void] {
  const [chosen, setChosen] = useState(() => recalled()[name] as T);
  const choose = (choice: T) => {
    remember(name, choice);
    setChosen(choice);
  };
  return [choices.includes(chosen) ? chosen : (choices[0] as T), choose];
}

/** Which panes are open, and how far the window, the drawer and its trace are scrolled. */
export function useKeptPlace(): void {
  useLayoutEffect(() => {
    const panes = () => [...document.querySelectorAll<HTMLDetailsElement>(".drawer details")];
    const scrollers = () => [...document.querySelectorAll("html, .drawer, .trace")];
    const { open, tops } = recalled() as { open?: boolean[]; tops?: number[] };
    for (const [index, pane] of panes().entries()) pane.open = open?.[index] ?? pane.open;
    if (tops) for (const [index, part] of scrollers().entries()) part.scrollTop = tops[index] ?? 0;
    const leave = () => {
      const open = panes().map((pane) => pane.open);
      const tops = scrollers().map((part) => part.scrollTop);
      for (const [name, value] of Object.entries({ open, tops })) remember(name, value);
    };
    addEventListener("pagehide", leave);
    return () => removeEventListener("pagehide", leave);
  }, []);
}
