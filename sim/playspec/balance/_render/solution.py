"""What `solve` prints."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from math import floor, log10

from playspec.balance._exact.odds import fraction_text, total
from playspec.balance._exact.solution import Measure, Play, Solution, as_float
from playspec.sim._shared import canonical

_MOVES_SHOWN = 12
_MOST_ROWS = 24
_LONGEST_BAR = 30
_LONGEST_FRACTION = 20
_SIMPLEST_DENOMINATOR = 10**6
_SAME_WITHIN = Fraction(1, 10**18)
_PERCENTILES = {"p5": 5, "p25": 25, "median": 50, "p75": 75, "p95": 95, "p99": 99}
_RARE = Fraction(1, 10**12)
_RARE_END = 1e-3


def solution_csv(solution: Solution, all_moves: bool) -> Iterator[tuple[object, ...]]:
    rows = _move_rows(solution.play) if solution.play and all_moves else _rows(solution)
    yield from islice(rows, 1)
    yield from ((*row[:-2], None, row[-1]) if solution.left_out else row for row in rows)


def _cells(value: Fraction | None) -> tuple[object, object]:
    return (None, None) if value is None else (fraction_text(value), as_float(value))


def _rows(solution: Solution) -> Iterator[tuple[object, ...]]:
    yield "metric", "value", "exact", "mean"
    for name, measure in solution.metrics.items():
        yield name, "mean", *_cells(measure.mean)
        yield from ((name, value, *_cells(odds)) for value, odds in measure.distribution.items())
        if measure.tail:
            yield name, "tail", *_cells(measure.tail)


def _move_rows(play: Play) -> Iterator[tuple[object, ...]]:
    for index, move in enumerate(play.moves()):
        if index == 0:
            state = (f"state.{name}" for name in move.state)
            yield *move.situation, *state, "action", "ties", "exact", "mean"
        where = (*move.situation.values(), *move.state.values())
        yield *where, move.action, "; ".join(move.ties), *_cells(move.value)


def _decimal(value: Fraction, digits: int = 6) -> str:
    rough = as_float(value)
    if rough or not value:
        return f"{rough:.{digits}g}"
    power = floor(log10(abs(value.numerator)) - log10(value.denominator))
    return f"{float(value / Fraction(10) ** power):.{digits}g}e{power:+}"


def _number(value: Fraction, is_exact: bool = True) -> str:
    """A long fraction is a decimal, and says so if a short one is the same to 18 places."""
    exact = fraction_text(value)
    if is_exact and value.denominator == 1:
        return exact
    if is_exact and len(exact) <= _LONGEST_FRACTION:
        return f"{exact} = {_decimal(value)}"
    near = value.limit_denominator(_SIMPLEST_DENOMINATOR)
    if near.denominator > 1 and abs(near - value) < _SAME_WITHIN:
        return f"{_decimal(value)} (about {fraction_text(near)})"
    return _decimal(value)


def cautions(solution: Solution) -> Iterator[str]:
    is_exact = not solution.left_out
    if not is_exact:
        rare = f"runs with a probability of {_decimal(solution.left_out)} in all were left out"
        yield f"note: the dice have too many results to list, so {rare}, and no figure is exact"
    for failure, odds in solution.faults.items():
        code, at = failure
        if solution.is_remote(failure):
            chance = _decimal(odds, 2)
            yield f"note: the limit at {at} is too remote to matter (probability {chance})"
        else:
            yield f"fault: {code} at {at}, with probability {_number(odds, is_exact)}"
    if solution.unfinished:
        odds_text = _number(solution.unfinished, is_exact)
        yield f"unfinished: a run does not end with probability {odds_text}"
    yield from (f"note: {note}" for note in solution.notes)


def solution_lines(solution: Solution, all_moves: bool) -> Iterator[str]:
    play, is_exact = solution.play, not solution.left_out
    player = f"the policy {solution.policy}"
    if solution.seats:
        player = f"the policies {', '.join(solution.seats)}"
    elif play and play.has_rivals:
        player = "the best play of both seats"
    elif play:
        player = f"play for the {'most' if play.maximized else 'least'} of {play.metric}"
    yield f"{solution.states:,} states, under {player}"
    yield from cautions(solution)
    for name, measure in solution.metrics.items():
        yield ""
        yield from _metric_lines(name, measure, is_exact)
    if play and play.choices:
        yield ""
        yield from _move_lines(play, None if all_moves else _MOVES_SHOWN, is_exact)


def _metric_lines(name: str, measure: Measure, is_exact: bool) -> Iterator[str]:
    if measure.mean is None:
        yield f"{name}: no mean, as {measure.note}"
        return
    yield f"{name}: mean {_number(measure.mean, is_exact)}"
    if measure.counted is not None and 1 - measure.counted >= _RARE:
        counted = _number(measure.counted, is_exact)
        yield f"  among the runs that count, whose probability is {counted}"
    if not measure.distribution:
        yield "  its distribution is not listed"
        return
    if len(measure.distribution) > 2:
        found = ((label, measure.percentile(it)) for label, it in _PERCENTILES.items())
        if known := [f"{label} {value}" for label, value in found if value is not None]:
            yield f"  {', '.join(known)}"
    rows = [(label, odds, _number(odds, is_exact)) for label, odds in _shape(measure)]
    left, right = (max(len(str(row[column])) for row in rows) for column in (0, 2))
    tallest = max(odds for _, odds, _ in rows)
    for label, odds, text in rows:
        bar = "#" * round(odds / tallest * _LONGEST_BAR) if len(rows) > 2 else ""
        yield f"  {label:>{left}}  {text:<{right}}  {bar}".rstrip()


def _shape(measure: Measure) -> list[tuple[str, Fraction]]:
    """Rows that add up to 1. Many values go in equal ranges, with a row for each rare end."""
    odds, values = measure.distribution, list(measure.distribution)
    first, last, width = values[0], values[-1], 1
    if len(values) > _MOST_ROWS:
        first, last = _common_end(values, measure), _common_end(values[::-1], measure)
        if sum(first <= it <= last for it in values) > _MOST_ROWS:
            width = _round_width(last - first + 1)
    groups: dict[int, list[int]] = {}
    for value in values:
        if first <= value <= last:
            groups.setdefault((value - first) // width, []).append(value)

    def share(members: list[int]) -> Fraction:
        return total(odds[it].as_integer_ratio() for it in members)

    rows = [
        (f"{it[0]} to {it[-1]}" if len(it) > 1 else str(it[0]), share(it)) for it in groups.values()
    ]
    below = share([it for it in values if it < first]) + measure.tail * (measure.tail_side < 0)
    above = share([it for it in values if it > last]) + measure.tail * (measure.tail_side > 0)
    return [it for it in ((f"below {first}", below), *rows, (f"above {last}", above)) if it[1]]


def _common_end(values: list[int], measure: Measure) -> int:
    """The first value that is not part of a rare end."""
    passed = 0.0
    for value in values:
        passed += float(measure.distribution[value])
        if passed > _RARE_END * float(1 - measure.tail):
            return value
    return values[-1]


def _round_width(span: int) -> int:
    least = -(-span // _MOST_ROWS)
    unit: int = 10 ** (len(str(least)) - 1)
    return next(unit * it for it in (1, 2, 5, 10) if unit * it >= least)


def _move_lines(play: Play, most: int | None, is_exact: bool) -> Iterator[str]:
    yield "best moves:"
    for move in islice(play.moves(), most):
        state = " ".join(f"{name}={canonical(value)}" for name, value in move.state.items())
        ties = f", tied with {len(move.ties)} more" if move.ties else ""
        if move.questions:
            state += f" questions={canonical(move.questions)}"
        seat = "" if move.seat is None else f"seat {move.seat} plays "
        yield f"  {state}: {seat}{move.action}, worth {_number(move.value, is_exact)}{ties}"
    if most is not None and play.choices > most:
        yield f"  and {play.choices - most:,} more states, which --moves lists"
