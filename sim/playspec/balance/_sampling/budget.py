"""How many runs to play when nobody says. It counts work, never time, so results repeat."""

import contextlib

from playspec.balance._playing import Playing
from playspec.balance._setting import Setting
from playspec.sim import Fault
from playspec.sim._observer import Observer
from playspec.sim._runtime.streams import batch_seed

_TRIAL_RUNS = 16
_TRIAL_LINES = 200_000


class _LineCounter(Observer):
    lines = 0

    def line(self, at: str) -> None:
        self.lines += 1


def lines_per_run(setting: Setting) -> int:
    """The lines of the spec that a run goes through, judged by a few runs."""
    counter, runs = _LineCounter(), 0
    playing = Playing(setting, counter)
    while runs < _TRIAL_RUNS and counter.lines < _TRIAL_LINES:
        with contextlib.suppress(Fault):
            playing.start(batch_seed(setting.spec.seed, runs))
            playing.finish()
        runs += 1
        counter.lines += playing.machine.steps
    return counter.lines // runs + 1


def round_runs(fitting: int, fewest: int, most: int) -> int:
    """The greatest round number (1, 2 or 5, and zeros) that fits, within the limits."""
    rounded = (digit * 10**power for power in range(12) for digit in (1, 2, 5))
    return min(most, max([fewest, *(runs for runs in rounded if runs <= fitting)]))


def affordable_runs(setting: Setting, lines: int, most: int, fewest: int = 100) -> int:
    return round_runs(lines // lines_per_run(setting), fewest, most)
