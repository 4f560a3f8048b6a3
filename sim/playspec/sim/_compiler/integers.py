"""Arithmetic, with an overflow check only where the operands' bounds leave room for one."""

from playspec.sim._compiler.code import PRODUCT, SUM, TERNARY, UNARY, Code
from playspec.sim._compiler.scope import Scope
from playspec.sim._runtime.canonical import MAX_INT, MAX_LENGTH

# CPython compares ints of one 30-bit digit much faster than longer ones.
_ONE_DIGIT = 2**30 - 1


def in_range(code: Code) -> bool:
    return code.low >= -MAX_INT and code.high <= MAX_INT


def checked(scope: Scope, code: Code) -> Code:
    if in_range(code):
        return code
    low, high = (max(-MAX_INT, min(bound, MAX_INT)) for bound in (code.low, code.high))
    if not scope.inlines:
        return Code(f"checked({code.text})", low=low, high=high, depth=code.depth)
    # One name serves every check: its value is used before anything else runs.
    test = f"(_n := {code.text})"
    if code.low < -MAX_INT:
        test = f"{-_ONE_DIGIT} < {test}"
    if code.high > MAX_INT:
        test = f"{test} < {_ONE_DIGIT}"
    return Code(f"_n if {test} else checked(_n)", TERNARY, low, high, depth=code.depth)


def operation(left: Code, operator: str, right: Code) -> Code:
    """The unchecked result."""
    binds = SUM if operator in "+-" else PRODUCT
    text = f"{left.within(binds)} {operator} {right.within(binds + 1)}"
    low, high = _bounds(left, operator, right)
    return Code(text, binds, low, high, depth=max(left.depth, right.depth) + 1)


def _bounds(left: Code, operator: str, right: Code) -> tuple[int, int]:
    if operator == "+":
        return left.low + right.low, left.high + right.high
    if operator == "-":
        return left.low - right.high, left.high - right.low
    if operator == "%":
        return min(0, right.low + 1), max(0, right.high - 1)
    lefts = (left.low, left.high)
    if operator == "*":
        results = [a * b for a in lefts for b in (right.low, right.high)]
    else:
        divisors = [b for b in (right.low, right.high, -1, 1) if b and right.low <= b <= right.high]
        results = [a // b for a in lefts for b in divisors] or [0]
    return min(results), max(results)


def negated(code: Code) -> Code:
    return Code(f"-{code.within(UNARY)}", UNARY, -code.high, -code.low)


def forward(scope: Scope, index: Code) -> Code:
    """An index that Python will not read from the end of the list."""
    if index.low >= 0:
        return index
    if scope.unit.options.readable or not (index.simple or scope.inlines):
        return Code(f"forward({index.text})")
    name, test = (index.text, index.text) if index.simple else ("_n", f"(_n := {index.text})")
    return Code(f"{name} if {test} >= 0 else {MAX_LENGTH}", TERNARY)


def extreme(scope: Scope, name: str, args: list[Code]) -> Code:
    """`min` or `max` of two or more ints."""
    pick = min if name == "min" else max
    low, high = pick(arg.low for arg in args), pick(arg.high for arg in args)
    if len(args) > 2 or not scope.inlines:
        return Code(f"{name}({', '.join(arg.text for arg in args)})", low=low, high=high)
    a, b = names = [arg.text if arg.simple else scope.temporary() for arg in args]
    first, second = (
        arg.text if arg.simple else f"({it} := {arg.text})"
        for it, arg in zip(names, args, strict=True)
    )
    operator = "<" if name == "min" else ">"
    return Code(f"{a} if {first} {operator} {second} else {b}", TERNARY, low, high)
