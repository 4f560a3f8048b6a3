"""How many runs to play when nobody says. It counts work, never time, so results repeat."""

import contextlib
from statistics import fmean

from playspec.balance._playing import Playing
from playspec.balance._setting import Setting
from playspec.sim import Fault
from playspec.sim._shared import Observer, batch_seed, names_in, playouts_of, searches

_TRIAL_RUNS = 16
_TRIAL_LINES = 200_000


class _LineCounter(Observer):
    lines = 0

    def line(self, at: str) -> None:
        self.lines += 1


def lines_per_run(setting: Setting) -> int:
    """The lines of the spec that a run goes through, its playouts too, judged by a few runs."""
    lines, steps = _usual_run(setting.without_search())
    return round(lines * _playouts_worth(setting, steps))


def search_factor(setting: Setting) -> float:
    """How many runs without search take as much work as one with it."""
    if not searches(setting.policy):
        return 1
    return _playouts_worth(setting, _usual_run(setting.without_search())[1])


def _playouts_worth(setting: Setting, steps: float) -> float:
    """Each move that is searched has its playouts, and each of those is half a run, or `depth`."""
    playouts = fmean(map(playouts_of, names_in(setting.policy)))
    search = setting.spec.search
    if playouts and search and search.depth:
        steps = min(steps, 2 * setting.constant(search.depth))
    return 1 + playouts * (steps + 1) / 2


def _usual_run(setting: Setting) -> tuple[int, float]:
    """Its lines and its steps."""
    counter, runs, steps = _LineCounter(), 0, 0
    playing = Playing(setting, counter)
    while runs < _TRIAL_RUNS and counter.lines + steps < _TRIAL_LINES:
        with contextlib.suppress(Fault):
            playing.start(batch_seed(setting.spec.seed, runs))
            playing.finish()
        runs += 1
        steps += playing.machine.steps
    return (counter.lines + steps) // runs + 1, steps / runs


def round_runs(fitting: int, fewest: int, most: int) -> int:
    """The greatest round number (1, 2 or 5, and zeros) that fits, within the limits."""
    rounded = (digit * 10**power for power in range(12) for digit in (1, 2, 5))
    return min(most, max([fewest, *(runs for runs in rounded if runs <= fitting)]))


def affordable_runs(setting: Setting, lines: int, most: int, fewest: int = 100) -> int:
    return round_runs(lines // lines_per_run(setting), fewest, most)
