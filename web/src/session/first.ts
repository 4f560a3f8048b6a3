import type { Source } from "../source.ts";
import { addressSeed } from "./address.ts";
import type { Settings } from "./slot.ts";

/**
 * How a game begins when nobody has chosen. A seed in the address means the run that
 * `playspec run --seed` plays, so the view's starting preset does not apply to it.
 */
export function firstSettings({ spec, preset, seats }: Source, seed: number): Settings {
  return {
    seed,
    seats,
    preset: preset ?? (addressSeed() === null ? spec.view?.preset : undefined),
  };
}
