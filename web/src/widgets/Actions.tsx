/** A view's own buttons, and those for the legal actions that nothing else offers. */

import { useState } from "preact/hooks";
import type { Action, VerbMeta } from "../kernel.ts";
import { type ArgumentFace, argumentFaces } from "../layout/arguments.ts";
import type { Looks } from "../layout/looks.ts";
import type { Item } from "../layout/tree.ts";
import { humanize, words } from "../words.ts";
import { Control } from "./Control.tsx";
import { Text } from "./Text.tsx";
import { useTable } from "./table.ts";

/** A verb with more choices gets a search field, and shows the first matches. */
const MAX_BUTTONS = 1000;
const MATCHES_SHOWN = 100;
/** From this many short labels on, a row is set as a keypad. */
const KEYPAD = 12;

function Button({ item }: { item: Item }) {
  const { legal, reason } = useTable();
  const why = item.action && !legal.has(item.action) ? reason(item.action) : undefined;
  const blank = !item.label && !item.icon && !item.value;
  return (
    <Control item={item} kind="button">
      <span class="title">
        <Text of={item} part="icon" />
        <Text of={item} part="label" />
        {blank && item.action && humanize(item.action.replace("()", ""))}
        <Text of={item} part="value" />
        <Text of={item} part="badge" />
      </span>
      <Text of={item} part="text" unseen={Boolean(why)} />
      {why && <span class="text">{why}</span>}
    </Control>
  );
}

export function Buttons({ items }: { items: Item[] }) {
  return (
    <div class="buttons">
      {items.map((item, index) => (
        <Button key={index} item={item} />
      ))}
    </div>
  );
}

type Choice = [text: string, action: Action];

function groupBy<T>(things: T[], keyOf: (thing: T) => string): [string, T[]][] {
  const groups = new Map<string, T[]>();
  for (const thing of things) {
    const key = keyOf(thing);
    if (!groups.get(key)?.push(thing)) groups.set(key, [thing]);
  }
  return [...groups];
}

interface VerbProps {
  verb: VerbMeta;
  choices: Choice[];
}

/** One button for each value of the last argument, in a row for each value of the others. */
function ChoiceRows({ verb, choices }: VerbProps) {
  const { session, looks } = useTable();
  const faces = argumentFaces(session, looks as Looks, verb);
  const buttons = choices.map(([action, [, ...args]]) => {
    const all = faces.map((faceOf, place) => faceOf(args[place] ?? null));
    const face = all.pop() as ArgumentFace;
    return { action, face, lead: all.map(({ caption }) => caption).join(" · ") };
  });
  return (
    <div class="choices">
      {groupBy(buttons, ({ lead }) => lead).map(([lead, row]) => {
        const isKeypad = row.length >= KEYPAD && row.every(({ face }) => face.label.length <= 4);
        return (
          <div key={lead} class="choice-row" data-keypad={isKeypad ? "" : undefined}>
            {lead && <span class="caption">{lead}</span>}
            {row.map(({ action, face: { label, tone, badge, text } }) => (
              <Control
                key={action}
                kind="button"
                item={{ at: "", action, tone }}
                name={[humanize(verb.name), lead, label, badge, text].filter(Boolean).join(" ")}
              >
                <span class="title">
                  {label}
                  {badge && <span class="badge">{badge}</span>}
                </span>
                {text && <span class="text">{text}</span>}
              </Control>
            ))}
          </div>
        );
      })}
    </div>
  );
}

function VerbChoices({ verb, choices }: VerbProps) {
  const [query, setQuery] = useState("");
  const argName = humanize(verb.args.at(-1)?.name ?? "").toLowerCase();
  const searches = choices.length > MAX_BUTTONS;
  return (
    <fieldset class="verb">
      <legend>
        {humanize(verb.name)} {argName.length > 2 && <small>{argName}</small>}
      </legend>
      {searches && (
        <label class="find">
          {words.find(choices.length)}
          <input
            data-find={verb.name}
            value={query}
            onInput={(event) => setQuery(event.currentTarget.value)}
          />
        </label>
      )}
      <ChoiceRows verb={verb} choices={searches ? matches(choices, query) : choices} />
    </fieldset>
  );
}

/** The choices whose arguments begin with the words typed, an exact match first. */
function matches(choices: Choice[], query: string): Choice[] {
  const typed = query.split(/[\s,]+/).filter(Boolean);
  const having = (fits: (arg: string, word: string) => boolean) =>
    choices.filter(([, action]) => typed.every((word, at) => fits(String(action[at + 1]), word)));
  const exact = having((arg, word) => arg === word);
  const begun = having((arg, word) => arg.toLowerCase().startsWith(word.toLowerCase()));
  return [...new Set([...exact.slice(0, MATCHES_SHOWN), ...begun])].slice(0, MATCHES_SHOWN);
}

export function Leftovers() {
  const { leftover, session } = useTable();
  const verbs = new Map(session.spec.meta.verbs.map((verb) => [verb.name, verb]));
  const all = [...leftover.actions];
  const plain = all
    .filter(([, action]) => action.length === 1)
    .map(([action, [verb]]) => ({ at: "/verbs", label: humanize(verb), action }));
  const withArgs = all.filter(([, action]) => action.length > 1);
  return (
    <>
      {groupBy(withArgs, ([, [verb]]) => verb).map(([name, choices]) => (
        <VerbChoices key={name} verb={verbs.get(name) as VerbMeta} choices={choices} />
      ))}
      {plain.length > 0 && <Buttons items={plain} />}
    </>
  );
}
