/** The syntax of expressions and blocks. Chains are flat, since they may be very long. */

export type ArithmeticOperator = "+" | "-" | "*" | "//" | "%" | "/";
export type ComparisonOperator = "==" | "!=" | "<" | "<=" | ">" | ">=" | "in" | "not in";
export type AssignOperator = "=" | "+=" | "-=" | "*=";

export interface Link<Operator, Operand> {
  operator: Operator;
  operand: Operand;
}

/** `x in xs`, or `i, x in xs`. */
export interface LoopSyntax {
  index: string | null;
  item: string;
  source: Syntax;
}

export interface CallSyntax {
  kind: "call";
  callee: Syntax;
  args: Syntax[];
  /** The name of each argument that has one. */
  names: (string | null)[];
}

export type Term =
  | { kind: "literal"; value: number | boolean | string }
  | { kind: "decimal"; value: number }
  | { kind: "name"; name: string }
  | { kind: "list"; items: Syntax[] }
  | { kind: "comprehension"; item: Syntax; clauses: (LoopSyntax | { test: Syntax })[] }
  | { kind: "attribute"; target: Syntax; name: string }
  | { kind: "index"; target: Syntax; index: Syntax }
  | CallSyntax
  | { kind: "not" | "negate"; operand: Syntax }
  | { kind: "arithmetic"; first: Syntax; rest: Link<ArithmeticOperator, Syntax>[] }
  | { kind: "comparison"; first: Syntax; rest: Link<ComparisonOperator, Syntax>[] }
  | { kind: "logic"; operator: "and" | "or"; operands: Syntax[] }
  | { kind: "conditional"; branches: { test: Syntax; value: Syntax }[]; otherwise: Syntax };

export type Syntax = Term & { height: number };

export type TypeSyntax =
  | { kind: "named"; name: string }
  | { kind: "list"; item: TypeSyntax }
  | { kind: "map"; table: string; item: TypeSyntax };

/** Where a statement stands, and how it is written. */
export interface Line {
  at: string;
  text: string;
}

export type BranchSyntax = Line & { test: Syntax; body: StatementSyntax[] };

export type StatementTerm =
  | { kind: "let"; name: string; type: TypeSyntax | null; value: Syntax }
  | { kind: "assign"; target: Syntax; operator: AssignOperator; value: Syntax }
  | { kind: "if"; branches: BranchSyntax[]; otherwise: StatementSyntax[] | null }
  | { kind: "for"; loop: LoopSyntax; body: StatementSyntax[] }
  | { kind: "while"; test: Syntax; limit: Syntax; body: StatementSyntax[] }
  | { kind: "break" | "continue" }
  | { kind: "return"; value: Syntax | null }
  | { kind: "ask"; call: Syntax; seat: Syntax | null }
  | { kind: "emit" | "choose" | "call"; call: Syntax };

export type StatementSyntax = StatementTerm & Line;
