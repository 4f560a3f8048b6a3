/** A view's own buttons, and those for the legal actions that nothing else offers. */

import { useState } from "preact/hooks";
import { type ArgumentFace, argumentFaces } from "../layout/arguments.ts";
import type { Looks } from "../layout/looks.ts";
import type { Option, Step } from "../layout/steps.ts";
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

/** A button for each value of a step's argument, under the arguments that are already settled. */
export function StepButtons({ step: { verb, place, options } }: { step: Step }) {
  const { session, looks } = useTable();
  const [query, setQuery] = useState("");
  const faces = argumentFaces(session, looks as Looks, verb);
  const argumentOf = ({ actions }: Option, at = place) => actions[0]?.[at + 1] ?? "";
  const all = [...options.values()];
  const searches = all.length > MAX_BUTTONS;
  const buttons = (searches ? matches(all, query, argumentOf) : all).map((option) => ({
    option,
    ...(faces[place]?.(argumentOf(option)) as ArgumentFace),
  }));
  const settled = faces.slice(0, place).map((face, at) => face(argumentOf(all[0] as Option, at)));
  const title = [humanize(verb.name), ...settled.map(({ caption }) => caption)].join(" · ");
  const argName = humanize(verb.args[place]?.name ?? "").toLowerCase();
  const isKeypad = buttons.length >= KEYPAD && buttons.every(({ label }) => label.length <= 4);
  return (
    <fieldset class="verb">
      <legend>
        {title} {argName.length > 2 && <small>{argName}</small>}
      </legend>
      {searches && (
        <label class="find">
          {words.find(all.length)}
          <input
            data-find={verb.name}
            data-place={place}
            value={query}
            onInput={(event) => setQuery(event.currentTarget.value)}
          />
        </label>
      )}
      <div class="choice-row" data-keypad={isKeypad ? "" : undefined}>
        {buttons.map(({ option, label, tone, badge, text }) => (
          <Control
            key={argumentOf(option)}
            kind="button"
            item={{ at: "", tone, pick: option.picks.at(-1) }}
            option={option}
            name={[title, label, badge, text].filter(Boolean).join(" ")}
          >
            <span class="title">
              {label}
              {badge && <span class="badge">{badge}</span>}
            </span>
            {text && <span class="text">{text}</span>}
          </Control>
        ))}
      </div>
    </fieldset>
  );
}

/** The options whose value begins with what was typed, an exact match first. */
function matches(all: Option[], query: string, argumentOf: (option: Option) => unknown): Option[] {
  const typed = query.trim().toLowerCase();
  const spelt = (option: Option) => String(argumentOf(option)).toLowerCase();
  const begun = all.filter((option) => spelt(option).startsWith(typed));
  const exact = begun.filter((option) => spelt(option) === typed);
  return [...new Set([...exact, ...begun])].slice(0, MATCHES_SHOWN);
}

export function Leftovers() {
  const { leftover } = useTable();
  const plain = leftover.plain.map(([verb]) => ({
    at: "/verbs",
    label: humanize(verb),
    action: `${verb}()`,
  }));
  return (
    <>
      {leftover.steps.map((step) => (
        <StepButtons key={step.verb.name} step={step} />
      ))}
      {plain.length > 0 && <Buttons items={plain} />}
    </>
  );
}
