/** What every widget may ask of the page around it. */

import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Scene } from "../layout/scene.ts";
import type { Choice, Step } from "../layout/steps.ts";
import type { Seating } from "../seats/seating.ts";
import type { Session } from "../session/session.ts";

export interface Table extends Scene {
  session: Session;
  seating: Seating;
  /** The action being chosen in steps, with what may be chosen next. */
  choosing: (Choice & { steps: Step[] }) | null;
  /** Takes a legal action, after asking `question` if there is one; explains an illegal one. */
  choose(action: string, question?: string, explanation?: string): void;
  /** Goes on to a narrower choice, or begins with it; takes the action if only one is left. */
  narrow(choice: Choice, anew: boolean): void;
  back(): void;
  explain(text: string): void;
  /** The spec's own reason why an action is illegal, if it gives one. */
  reason(action: string): string | undefined;
}

export const TableContext = createContext<Table | null>(null);

export function useTable(): Table {
  return useContext(TableContext) as Table;
}
