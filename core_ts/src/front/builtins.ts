/**
 * The one table of built-in functions. The checker reads their types here, and the compiler must
 * have a translation for each name.
 */

/**
 * A type in a signature. `T` is any one type, taken from the arguments. `ordered` is an int or a
 * row. A `number` is an int, or in `perceived` a real; as a result it is real if any argument is.
 * `countable` is an int, a bool or a row, and `showable` is that or a text.
 */
type Item =
  "int" | "bool" | "text" | "real" | "number" | "T" | "ordered" | "countable" | "showable";
export type Pattern = Item | `[${Item}]`;

export interface Signature {
  args: readonly Pattern[];
  returns: Pattern;
  /** Whether the last argument may be repeated. */
  repeats?: boolean;
}

function takes(args: Pattern[], returns: Pattern, repeats = false): Signature {
  return { args, returns, repeats };
}

const EXTREME = [takes(["[int]"], "int"), takes(["number", "number"], "number", true)];
const REAL_FUNCTION = [takes(["number"], "real")];

/** Signatures stand in order of length. Those that return a real exist only in `perceived`. */
export const BUILTINS = {
  abs: [takes(["number"], "number")],
  sign: [takes(["int"], "int")],
  clamp: [takes(["number", "number", "number"], "number")],
  min: EXTREME,
  max: EXTREME,
  sum: [takes(["[int]"], "int")],
  ceil_div: [takes(["int", "int"], "int")],
  round_div: [takes(["int", "int"], "int")],
  scale: [takes(["int", "int", "int"], "int")],
  compound: [takes(["int", "int", "int", "int"], "int")],
  pow: [takes(["number", "number"], "real"), takes(["int", "int"], "int")],
  isqrt: [takes(["int"], "int")],
  sqrt: REAL_FUNCTION,
  exp: REAL_FUNCTION,
  log: REAL_FUNCTION,
  sin: REAL_FUNCTION,
  cos: REAL_FUNCTION,
  int: [takes(["countable"], "int")],
  text: [takes(["showable"], "text")],
  join: [takes(["[text]", "text"], "text")],
  len: [takes(["[T]"], "int")],
  range: [takes(["int"], "[int]"), takes(["int", "int"], "[int]")],
  repeat: [takes(["T", "int"], "[T]")],
  any: [takes(["[bool]"], "bool")],
  all: [takes(["[bool]"], "bool")],
  count: [takes(["[T]", "T"], "int")],
  index: [takes(["[T]", "T"], "int")],
  first: [takes(["[T]"], "T")],
  last: [takes(["[T]"], "T")],
  argmin: [takes(["[int]"], "int")],
  argmax: [takes(["[int]"], "int")],
  sorted: [takes(["[ordered]"], "[ordered]")],
  sort_by: [takes(["[T]", "[int]"], "[T]")],
  reversed: [takes(["[T]"], "[T]")],
  unique: [takes(["[T]"], "[T]")],
  slice: [takes(["[T]", "int", "int"], "[T]")],
} satisfies Record<string, Signature[]>;

export type Builtin = keyof typeof BUILTINS;

export function isBuiltin(name: string): name is Builtin {
  return Object.hasOwn(BUILTINS, name);
}
