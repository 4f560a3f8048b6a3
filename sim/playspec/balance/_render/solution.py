"""What `solve` prints."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice

from playspec.balance._exact.odds import fraction_text
from playspec.balance._exact.solution import Measure, Play, Solution, as_float
from playspec.sim._runtime.canonical import canonical

_LINES_SHOWN = 12
_LONGEST_MEAN = 200
_LONGEST_ODDS = 30


def solution_csv(solution: Solution, all_moves: bool) -> Iterator[tuple[object, ...]]:
    return _move_rows(solution.play) if solution.play and all_moves else _rows(solution)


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
            yield *(f"state.{name}" for name in move.state), "action", "ties", "exact", "mean"
        yield *move.state.values(), move.action, "; ".join(move.ties), *_cells(move.value)


def _number(value: Fraction, longest: int = _LONGEST_ODDS) -> str:
    exact, rough = fraction_text(value), as_float(value)
    if value.denominator == 1 or rough is None:
        return exact
    return f"{exact} = {rough:.6g}" if len(exact) <= longest else f"{rough:.6g}"


def cautions(solution: Solution) -> Iterator[str]:
    for failure, odds in solution.faults.items():
        yield f"fault: {failure.code} at {failure.at}, with probability {_number(odds)}"
    if solution.unfinished:
        yield f"unfinished: a run does not end with probability {_number(solution.unfinished)}"
    yield from (f"note: {note}" for note in solution.notes)


def solution_lines(solution: Solution, all_moves: bool) -> Iterator[str]:
    play = solution.play
    player = f"the policy {solution.policy}"
    if play:
        player = f"play for the {'most' if play.maximized else 'least'} of {play.metric}"
    yield f"{solution.states:,} states, under {player}"
    yield from cautions(solution)
    for name, measure in solution.metrics.items():
        yield ""
        yield from _metric_lines(name, measure)
    if play and play.choices:
        yield ""
        yield from _move_lines(play, None if all_moves else _LINES_SHOWN)


def _metric_lines(name: str, measure: Measure) -> Iterator[str]:
    if measure.mean is None:
        yield f"{name}: no mean, as {measure.note}"
        return
    yield f"{name}: mean {_number(measure.mean, _LONGEST_MEAN)}"
    if len(fraction_text(measure.mean)) > _LONGEST_MEAN:
        yield "  (its fraction is long: --json and --csv have it)"
    if measure.counted is not None and measure.counted != 1:
        yield f"  among the runs that count, whose probability is {_number(measure.counted)}"
    listed = list(measure.distribution.items())[:: measure.tail_side]
    shown = listed[:_LINES_SHOWN]
    width = max((len(str(value)) for value, _ in shown), default=0)
    yield from (f"  {value:>{width}}  {_number(odds)}" for value, odds in shown)
    if not shown:
        yield "  its distribution is not listed"
    elif rest := 1 - sum((odds for _, odds in shown), Fraction(0)):
        yield f"  {'above' if measure.tail_side > 0 else 'below'} {shown[-1][0]}  {_number(rest)}"


def _move_lines(play: Play, most: int | None) -> Iterator[str]:
    yield "best moves:"
    for move in islice(play.moves(), most):
        state = " ".join(f"{name}={canonical(value)}" for name, value in move.state.items())
        ties = f", tied with {len(move.ties)} more" if move.ties else ""
        yield f"  {state}: {move.action}, worth {_number(move.value)}{ties}"
    if most is not None and play.choices > most:
        yield f"  and {play.choices - most:,} more states, which --moves lists"
