import type { Session } from "../session/session.ts";

/** What each pane of the drawer is given. */
export interface PaneProps {
  session: Session;
  /** Does `work`, and shows its error in the drawer. Says whether it went well. */
  attempt(work: () => unknown): boolean;
}
