/** The part of the address after `#`: `seed=7`, `dev`, or both joined by `&`. */

function fields(): URLSearchParams {
  return new URLSearchParams(location.hash.slice(1));
}

export function parseSeed(text: string | null): number | null {
  return text !== null && /^\d+$/.test(text) && Number.isSafeInteger(Number(text))
    ? Number(text)
    : null;
}

export function addressHas(flag: "dev" | "idle"): boolean {
  return fields().has(flag);
}

export function addressSeed(): number | null {
  return parseSeed(fields().get("seed"));
}

export function addressHasBadSeed(): boolean {
  return fields().has("seed") && addressSeed() === null;
}

/** Keeps a seed in the address true to the game on screen, so that a reload resumes that game. */
export function replaceAddressSeed(seed: number | null): void {
  const all = fields();
  if (!all.has("seed") || addressSeed() === seed) return;
  if (seed === null) all.delete("seed");
  else all.set("seed", String(seed));
  const hash = [...all].map(([name, value]) => (value ? `${name}=${value}` : name)).join("&");
  try {
    history.replaceState(history.state, "", `${location.href.split("#")[0]}#${hash}`);
  } catch {
    // A sandboxed frame may not touch its history.
  }
}
