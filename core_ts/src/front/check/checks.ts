/** The `checks` section. It is read for mistakes only: the commands run it, and no host does. */

import { CONSTANT } from "../effects.ts";
import type { Entry } from "../read/entry.ts";
import { parseEntry } from "../syntax/parser.ts";
import { BOOL } from "../types.ts";
import type { Declarations } from "./declarations.ts";
import { checkLoop } from "./expressions.ts";
import { checkFormula, checkTemplate } from "./statements.ts";

export function checkCheck(names: Declarations, entry: Entry): void {
  const fields = entry.shortOr("that", ["for", "else"]);
  const scope = names.scope(fields.for?.at ?? entry.at, CONSTANT);
  if (fields.for) {
    const syntax = parseEntry(fields.for, (parser) => parser.loop());
    checkLoop(scope, syntax);
  }
  checkFormula(scope, fields.that, BOOL);
  if (fields.else) checkTemplate(scope, fields.else);
}
