/**
 * Local storage that never throws. What it cannot take goes in the tab's history entry, which
 * outlives a reload, so blocked or full storage gives no second roll either.
 */

/** `over` is what local storage held when the write failed; a later write there outdates it. */
type Spill = Record<string, { value: string; over: string | null }>;

function stored(key: string): string | null {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

const spill: Spill = { ...self.history?.state?.playspec };

function keepSpill(): void {
  try {
    history.replaceState({ playspec: spill }, "");
  } catch {
    // Then the game lives in memory alone.
  }
}

function dropSpill(key: string): void {
  if (!spill[key]) return;
  delete spill[key];
  keepSpill();
}

export function read(key: string): string | null {
  const value = stored(key);
  const spilled = spill[key];
  return spilled && spilled.over === value ? spilled.value : value;
}

/** Whether the value will outlive the tab. */
export function write(key: string, value: string): boolean {
  try {
    localStorage.setItem(key, value);
    dropSpill(key);
    return true;
  } catch {
    spill[key] = { value, over: stored(key) };
    keepSpill();
    return false;
  }
}

export function remove(key: string): void {
  dropSpill(key);
  try {
    localStorage.removeItem(key);
  } catch {
    // Blocked storage holds nothing.
  }
}
