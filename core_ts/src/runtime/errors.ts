/** The errors that a game raises, and the trap that compiled code throws in their place. */

export type FaultCode =
  | "overflow"
  | "division_by_zero"
  | "index"
  | "domain"
  | "limit"
  | "bounds"
  | "invariant"
  | "policy"
  | "deadlock";

/** Something wrong at the JSON pointer `at`. */
export interface Problem {
  at: string;
  message: string;
}

class PlayspecError extends Error {
  constructor(message: string) {
    super(message);
    // Compiled for ES5, which is tsc's default, a subclass of Error would lose its own class.
    Object.setPrototypeOf(this, new.target.prototype);
  }
}

/** A spec, or a setting for it (seed, param, preset, policy), that cannot be used. */
export class SpecError extends PlayspecError {
  override readonly name = "SpecError";
  readonly errors: Problem[];

  constructor(errors: Problem[]) {
    super(errors.map(({ at, message }) => (at ? `${at}: ${message}` : message)).join("\n"));
    this.errors = errors;
  }
}

export function reject(at: string, message: string): never {
  throw new SpecError([{ at, message }]);
}

export class IllegalAction extends PlayspecError {
  override readonly name = "IllegalAction";
  readonly reason: string;

  constructor(reason: string) {
    super(reason);
    this.reason = reason;
  }
}

export class Fault extends PlayspecError {
  override readonly name = "Fault";
  readonly code: FaultCode;
  readonly at: string;
  readonly step: number;

  constructor(code: FaultCode, at: string, step: number) {
    super(`${code} fault at ${at} in step ${step}`);
    this.code = code;
    this.at = at;
    this.step = step;
  }

  digest(): string {
    return JSON.stringify({ at: this.at, fault: this.code, step: this.step });
  }
}

export class GaveUp extends PlayspecError {
  override readonly name = "GaveUp";
  readonly at: string;

  constructor(at: string) {
    super(`gave up at ${at}: the step needs too much time or memory`);
    this.at = at;
  }
}

export class SaveError extends PlayspecError {
  override readonly name = "SaveError";
}

/**
 * What compiled code throws. Each operation that can fail is handed its `site`, an index into the
 * program's pointers, so nothing tracks the running line. It is no Error: a stack trace is slow.
 */
export class Trap {
  readonly code: FaultCode | "gave_up";
  readonly site: number;

  constructor(code: FaultCode | "gave_up", site: number) {
    this.code = code;
    this.site = site;
  }
}

export function fault(code: FaultCode, site: number): never {
  throw new Trap(code, site);
}

/** The value of something that is only shown, or null where it faults. */
export function orNull<T>(read: () => T): T | null {
  try {
    return read();
  } catch (error) {
    if (error instanceof Trap && error.code !== "gave_up") return null;
    throw error;
  }
}
