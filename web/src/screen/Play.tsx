/** The table, with the report and the buttons kept in sight. */

import { useEffect, useState } from "preact/hooks";
import { regionsOf } from "../layout/regions.ts";
import { addressHas } from "../session/address.ts";
import { useTable } from "../widgets/table.ts";
import { Widgets } from "../widgets/Widgets.tsx";
import { Prompt } from "./Prompt.tsx";
import { Result } from "./Result.tsx";
import { Ticker } from "./Ticker.tsx";

const WIDE_PX = 1000;
const DRAWER_PX = 384;

function useIsWide(): boolean {
  const query = matchMedia(`(min-width: ${WIDE_PX + (addressHas("dev") ? DRAWER_PX : 0)}px)`);
  const [, redraw] = useState(query.matches);
  useEffect(() => {
    const onChange = () => redraw(query.matches);
    query.addEventListener("change", onChange);
    return () => query.removeEventListener("change", onChange);
  }, [query.media]);
  return query.matches;
}

export function Play({ onPass }: { onPass(): void }) {
  const scene = useTable();
  const isWide = useIsWide();
  const { logs, dock, board, table } = regionsOf(scene, isWide);
  const hasEnded = scene.session.run.legal().length === 0;
  return (
    <div class="regions" data-wide={isWide ? "" : undefined} data-seat={scene.seating.viewer}>
      {board && (
        <div class="beside">
          <Widgets widgets={[board]} />
        </div>
      )}
      <div class="column">
        <div class="play">
          <Widgets widgets={table} />
          {!isWide && !hasEnded && <Widgets widgets={logs} />}
        </div>
        <div class="dock" data-ended={hasEnded ? "" : undefined}>
          {!isWide && <Ticker />}
          {hasEnded ? !isWide && <Result /> : <Prompt onPass={onPass} />}
          <Widgets widgets={dock} />
        </div>
        {!isWide && hasEnded && <Widgets widgets={logs} />}
      </div>
      {isWide && (
        <div class="side">
          <Ticker />
          {hasEnded && <Result />}
          <Widgets widgets={logs} />
        </div>
      )}
    </div>
  );
}
