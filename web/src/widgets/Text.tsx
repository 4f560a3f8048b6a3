import type { Item, Widget } from "../layout/tree.ts";

type Part = "label" | "icon" | "text" | "badge" | "value" | "note" | "max";

interface Props {
  of: Partial<Record<Part, string | number>> & { at: string };
  part: Part;
  /** Read out by a screen reader, but not drawn. */
  unseen?: boolean;
}

/** Roughly, in digits: a Chinese character or an emoji is as wide as two. */
function width(text: string): number {
  return text.length + (text.match(/[\u2e80-\u9fff]/g)?.length ?? 0);
}

/** One text of the tree. `data-shows` names it, for a playthrough to compare with the reference. */
export function Text({ of, part, unseen }: Props) {
  const text = String(of[part] ?? "");
  if (text === "") return null;
  return (
    <span
      class={unseen ? "unseen" : part}
      data-shows={`${of.at}#${part}`}
      data-long={part === "value" && width(text) > 6 ? "" : undefined}
      aria-hidden={(part === "icon" && Boolean(of.label)) || undefined}
    >
      {text}
    </span>
  );
}

export function Heading({ of }: { of: Widget }) {
  if (!of.label && !of.icon) return null;
  return (
    <h2>
      <Text of={of} part="icon" />
      <Text of={of} part="label" />
    </h2>
  );
}

const TONES = /^(reward|penalty|red|orange|yellow|green|blue|purple)$/;

export function toneOf({ tone = "" }: Pick<Item, "tone">): string | undefined {
  return TONES.test(tone) ? tone : undefined;
}
