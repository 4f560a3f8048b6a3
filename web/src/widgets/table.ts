/** What every widget may ask of the page around it. */

import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Scene } from "../layout/scene.ts";
import type { Session } from "../session/session.ts";

export interface Table extends Scene {
  session: Session;
  /** Takes a legal action, after asking `question` if there is one; explains an illegal one. */
  choose(action: string, question?: string): void;
  /** The spec's own reason why an action is illegal, if it gives one. */
  reason(action: string): string | undefined;
}

export const TableContext = createContext<Table | null>(null);

export function useTable(): Table {
  return useContext(TableContext) as Table;
}
