"""Whether a resource feeds on itself: how its level now drives its change some steps later."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from playspec.balance._experience.jackknife import Estimates, Values, jackknifed
from playspec.balance._experience.traces import Trace

LONGEST_DELAY = 8
NAMES = ("loop_gain", "loop_delay", "loop_stability")
# A longer delay must explain this much more of the change than a shorter one, to be believed.
_CLEARLY_MORE = 0.05
_ROUNDING = 1e-12

_Sums = NDArray[np.float64]


def feedback_loop(resource: str, traces: Sequence[Trace]) -> Estimates:
    series = [trace.levels[resource] for trace in traces if trace.levels[resource]]
    origin = series[0][0] if series else 0

    def measure(runs: Sequence[_Sums]) -> Values:
        found = _strongest(np.sum(runs, axis=0)) if runs else None
        values = (*found, _spectral_radius(*found)) if found else (None,) * len(NAMES)
        return {f"{name}.{resource}": value for name, value in zip(NAMES, values, strict=True)}

    return jackknifed(measure, [_sums(levels, origin) for levels in series])


def _sums(levels: list[int], origin: int) -> _Sums:
    """For each delay, what a least-squares line through (level, later change) is made from."""
    level = (np.array(levels) - origin).astype(float)
    rows = []
    for delay in range(1, LONGEST_DELAY + 1):
        x, y = level[:-delay], np.diff(level)[delay - 1 :]
        rows.append([len(x), x.sum(), y.sum(), x @ x, x @ y, y @ y])
    return np.array(rows)


def _strongest(sums: _Sums) -> tuple[float, int] | None:
    """The gain and the delay of the line that fits best. None if the level never varies."""
    best, best_fit = None, -1.0
    for delay, (count, x, y, xx, xy, yy) in enumerate(sums.tolist(), 1):
        spread, change_spread, both = count * xx - x * x, count * yy - y * y, count * xy - x * y
        if count < 2 or spread <= _ROUNDING * count * xx or 2 * count < sums[0, 0]:
            continue
        fit = both**2 / (spread * change_spread) if change_spread > _ROUNDING * count * yy else 0.0
        if fit > best_fit + _CLEARLY_MORE:
            best, best_fit = (both / spread if fit else 0.0, delay), fit
    return best


def _spectral_radius(gain: float, delay: int) -> float:
    """How a disturbance grows each step under x[t + 1] = x[t] + gain * x[t + 1 - delay]."""
    polynomial = np.zeros(delay + 1)
    polynomial[:2] = 1, -1
    polynomial[-1] -= gain
    return float(np.abs(np.roots(polynomial)).max(initial=0))
