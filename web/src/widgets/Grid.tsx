import { useState } from "preact/hooks";
import { optionsFor } from "../layout/steps.ts";
import { words } from "../words.ts";
import { Control } from "./Control.tsx";
import { type PiecesProps, useTurnOver } from "./Pieces.tsx";
import { Text } from "./Text.tsx";
import { useTable } from "./table.ts";

/** A larger board is one tab stop, and the arrow keys move within it. */
const CELLS_TO_TAB_THROUGH = 64;
/** With more columns, a cell on a phone has room for one mark and a badge. */
const COLUMNS_WITH_CAPTIONS = 6;
const REVEAL = [{ scale: 0.5 }, {}];

export function Grid({ widget, swapped }: PiecesProps) {
  const { legal, steps, choosing } = useTable();
  const items = widget.items ?? [];
  const columns = Math.max(1, Math.min(widget.columns ?? 1, items.length));
  const dense = columns > COLUMNS_WITH_CAPTIONS;
  const cells = useTurnOver(items, REVEAL, 240);
  const [visited, setVisited] = useState<number | null>(null);
  const isLive = items.map(
    (item) =>
      legal.has(item.action ?? "") ||
      legal.has(item.alt ?? "") ||
      optionsFor(item, choosing?.steps ?? steps).length > 0,
  );
  const entry =
    items[visited ?? -1]?.action || items[visited ?? -1]?.pick ? visited : isLive.indexOf(true);

  function move(event: KeyboardEvent): void {
    const all = [...(cells.current?.children ?? [])];
    const steps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns };
    const step = steps[event.key as keyof typeof steps];
    if (!step) return;
    event.preventDefault();
    let index = all.indexOf(event.target as Element) + step;
    while (all[index] && !(all[index] instanceof HTMLButtonElement)) index += step;
    if (!all[index]) return;
    (all[index] as HTMLElement).focus();
    setVisited(index);
  }

  if (items.length === 0) return <p class="empty">{widget.empty ?? words.empty}</p>;
  const scrolls = columns > 14 && !isLive.includes(true);
  const rows = Math.ceil(items.length / columns) + (widget.heads ? 1 : 0);
  const size = { "--columns": columns, "--rows": rows };
  return (
    <div class="board" tabIndex={scrolls ? 0 : undefined}>
      {widget.heads && (
        <div class="cells heads" style={size}>
          {widget.heads.map((item) => (
            <Control key={item.action} item={item} kind="cell" name={item.text}>
              <span class="face">{item.icon}</span>
            </Control>
          ))}
        </div>
      )}
      {/* biome-ignore lint/a11y/noStaticElementInteractions: it only hears its buttons' keys */}
      <div
        class="cells"
        ref={cells}
        onKeyDown={move}
        data-dense={dense ? "" : undefined}
        style={size}
      >
        {items.map((item, index) => {
          const place = words.cell(Math.floor(index / columns) + 1, (index % columns) + 1);
          const says = [item.icon, item.value, item.label, item.text, item.badge].filter(Boolean);
          const isStop = items.length <= CELLS_TO_TAB_THROUGH ? isLive[index] : index === entry;
          const marked = Boolean(item.icon || item.value);
          return (
            <Control
              key={index}
              item={item}
              kind="cell"
              swapped={swapped}
              name={[...says, place].join(" ")}
              tabIndex={isStop ? 0 : -1}
            >
              <span class="face" data-caption={marked || [...(item.label ?? "")].length > 2}>
                <Text of={item} part="icon" />
                <Text of={item} part="value" />
                <Text of={item} part="label" unseen={dense && marked} />
                <Text of={item} part="text" unseen />
                <Text of={item} part="badge" />
              </span>
            </Control>
          );
        })}
      </div>
    </div>
  );
}
