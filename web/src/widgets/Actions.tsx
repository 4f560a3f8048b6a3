/** A view's own buttons, and those for the legal actions that nothing else offers. */

import { useState } from "preact/hooks";
import type { Action, VerbMeta } from "../kernel.ts";
import type { Item } from "../layout/tree.ts";
import { humanize, words } from "../words.ts";
import { Control } from "./Control.tsx";
import { Text } from "./Text.tsx";
import { useTable } from "./table.ts";

/** A verb with more choices gets a search field, and shows the first matches. */
const MOST_BUTTONS = 1000;
const MATCHES_SHOWN = 100;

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

/** One button for each value of the last argument, in a row for each value of the others. */
function VerbChoices({ verb, choices }: { verb: VerbMeta; choices: Choice[] }) {
  const { looks } = useTable();
  const [query, setQuery] = useState("");
  const title = humanize(verb.name);
  const last = verb.args.length - 1;
  const argText = (action: Action, index: number): string => {
    const { type } = verb.args[index] as VerbMeta["args"][number];
    return looks?.text(type, action[index + 1] ?? null) ?? "";
  };
  const lead = ([, action]: Choice): string =>
    verb.args
      .slice(0, last)
      .map(({ name, type }, index) =>
        type.kind === "row"
          ? argText(action, index)
          : `${humanize(name)} ${argText(action, index)}`,
      )
      .join(" · ");
  const searches = choices.length > MOST_BUTTONS;
  const shown = searches ? matches(choices, query) : choices;
  const lastArg = verb.args[last];
  return (
    <fieldset class="verb">
      <legend>
        {title} <small>{humanize(lastArg?.name ?? "").toLowerCase()}</small>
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
      <div class="choices">
        {groupBy(shown, lead).map(([caption, row]) => (
          <div key={caption} class="choice-row">
            {caption && <span class="caption">{caption}</span>}
            {row.map(([text, action]) => {
              const look = lastArg && looks?.card(lastArg.type, action[last + 1] ?? null);
              const label = argText(action, last);
              return (
                <Control
                  key={text}
                  kind="button"
                  item={{ at: "", action: text, tone: look?.tone }}
                  name={[title, caption, label].filter(Boolean).join(" ")}
                >
                  <span class="title">
                    {label}
                    {look?.badge && <span class="badge">{look.badge}</span>}
                  </span>
                  {look?.text && <span class="text">{look.text}</span>}
                </Control>
              );
            })}
          </div>
        ))}
      </div>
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
