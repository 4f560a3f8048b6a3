"""Plots as inline SVG. Their words stay text, and their colours follow the page's theme."""

import contextlib
import io
import math
import re
import warnings
from collections.abc import Iterator, Sequence
from typing import Any

from markupsafe import Markup, escape
from matplotlib import rc_context, style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from playspec.balance._render import wording as w
from playspec.balance._render.wording import Data

# Stand-ins, which become the page's CSS variables.
ACCENT, FAINT, LINE, MARK = "#010101", "#020202", "#030303", "#040404"
_VARIABLES = {ACCENT: "--accent", FAINT: "--faint", LINE: "--line", MARK: "--mark"}
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "text.parse_math": False,
    "font.size": 9,
    "text.color": FAINT,
    "axes.facecolor": "none",
    "axes.edgecolor": LINE,
    "axes.labelcolor": FAINT,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.unicode_minus": False,
    "grid.color": LINE,
    "xtick.color": LINE,
    "xtick.labelcolor": FAINT,
    "ytick.labelcolor": FAINT,
    "ytick.left": False,
}
_ROUND = (1, 2, 5, 10)
_LEAST_MARGIN = 5
_WIDTH_INCHES = 3.6
_PREFIXES = ((10**15, "e15"), (10**12, "T"), (10**9, "B"), (10**6, "M"), (10**4, "k"))


class Plotter:
    """Numbers its plots, so that their ids differ within a page and are the same every time."""

    def __init__(self) -> None:
        self._count = 0

    def histogram(self, name: str, found: Data) -> Markup:
        bins = found["histogram"]
        width = bins[0]["to"] - bins[0]["from"] + 1
        with self._axes(height=1.7, share=True) as axes:
            middles = [(each["from"] + each["to"]) / 2 for each in bins]
            shares = [each["runs"] / found["runs"] for each in bins]
            axes.bar(middles, shares, width * 0.86, color=ACCENT)
            axes.axvline(found["mean"], color=MARK, linewidth=1.5)
            return self._svg(axes, f"Histogram of {name}, from {found['min']} to {found['max']}")

    def band(self, name: str, found: Data) -> Markup:
        """A rate's median is only ever 0 or 1, so its mean is drawn."""
        by_step, rate = {it["step"]: it for it in found["steps"]}, found["rate"]
        steps = range(min(by_step), max(by_step) + 1)
        line, low, high = (
            [by_step[step][key] if step in by_step else math.nan for step in steps]
            for key in ("mean" if rate else "median", "p10", "p90")
        )
        with self._axes(height=1.7, share=rate, x_label="step") as axes:
            axes.step(steps, line, where="mid", color=ACCENT, linewidth=1.6)
            if not rate:
                axes.fill_between(steps, low, high, step="mid", color=ACCENT, alpha=0.2, lw=0)
                axes.yaxis.set_major_locator(MaxNLocator(5, steps=_ROUND, integer=True))
            thin = next((it for it in by_step.values() if 10 * it["runs"] < found["runs"]), None)
            if thin and thin["step"] > steps[0]:
                axes.axvspan(thin["step"] - 0.5, steps[-1], color=FAINT, alpha=0.15, linewidth=0)
            return self._svg(axes, f"{name} after each step")

    def curve(self, curve: Data, metric: str, rate: bool) -> Markup:
        param = curve["param"]
        points = [it for it in curve["points"] if it["metrics"][metric]["low"] is not None]
        xs = [point["settings"][param] for point in points]
        mean, low, high = (
            [it["metrics"][metric][k] for it in points] for k in ("mean", "low", "high")
        )
        with self._axes(height=2.1, share=rate, x_label=param) as axes:
            for flip in curve["flips"] if rate else ():
                if flip["width"] is not None:
                    axes.axvspan(flip["from"], flip["to"], color=MARK, alpha=0.16, linewidth=0)
                axes.axvline(flip["at"], color=MARK, linewidth=1.2)
            axes.vlines(xs, low, high, color=ACCENT, alpha=0.4, linewidth=2.5)
            axes.plot(*joined(xs, mean), color=ACCENT, linewidth=1.2, marker="o", markersize=3.2)
            axes.axvline(curve["value"], color=FAINT, linewidth=1, linestyle=":")
            top = ("data", "axes fraction")
            axes.annotate("now", (curve["value"], 1.02), xycoords=top, ha="center")
            if rate and len(curve["flips"]) == 1:
                axes.set_xlim(_close_up(curve["flips"][0], curve["value"], *axes.get_xlim()))
            if rate:
                axes.set_ylim(-0.04, 1.04)
                axes.set_yticks([0, 0.25, 0.5, 0.75, 1])
            return self._svg(axes, f"{metric} against {param}")

    def bars(self, title: str, x_label: str, xs: Sequence[int], counts: Sequence[float]) -> Markup:
        """Each count as a share of them all."""
        total = sum(counts)
        with self._axes(height=1.7, share=True, x_label=x_label) as axes:
            axes.bar(xs, [count / total for count in counts], 0.86, color=ACCENT)
            return self._svg(axes, title)

    @contextlib.contextmanager
    def _axes(self, height: float, share: bool = False, x_label: str = "") -> Iterator[Axes]:
        self._count += 1
        settings = {**_STYLE, "svg.hashsalt": str(self._count)}
        with style.context("default"), rc_context(settings), warnings.catch_warnings():
            warnings.simplefilter("ignore")  # The browser draws the glyphs, with its own fonts.
            bottom = (0.44 if x_label else 0.26) / height
            figure = Figure((_WIDTH_INCHES, height))
            axes = figure.add_axes((0.13, bottom, 0.83, 1 - bottom - 0.18 / height))
            axes.set_xlabel(x_label)
            axes.xaxis.set_major_locator(MaxNLocator(7, steps=_ROUND, integer=True, min_n_ticks=1))
            axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: _short(value)))
            axes.yaxis.set_major_locator(MaxNLocator(5, steps=_ROUND))
            shown = w.percent if share else _short
            axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: shown(round(value, 9))))
            yield axes

    def _svg(self, axes: Axes, description: str) -> Markup:
        text = io.StringIO()
        figure = axes.figure
        assert isinstance(figure, Figure)
        unsigned = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(text, format="svg", transparent=True, metadata=unsigned)
        found = re.search(r'<svg[^>]*(viewBox="[^"]*")[^>]*>(.*)', text.getvalue(), re.S)
        assert found is not None
        body = re.sub(r'<g id="[^"]*"|<style.*?</style>', _without_id, found[2], flags=re.S)
        body = re.sub(r"font: ([\d.]+px)[^;\"]*|font-family: [^;\"]*", _without_family, body)
        body = re.sub(r"\s+", " ", re.sub(r"(\.\d\d)\d{4}\b", r"\1", body))
        for colour, variable in _VARIABLES.items():
            body = body.replace(colour, f"var({variable})")
        return Markup(f'<svg role="img" aria-label="{escape(description)}" {found[1]}>{body}')


def joined(xs: Sequence[int], ys: Sequence[float]) -> tuple[list[float], list[float]]:
    """Points for a line that breaks wherever a value between two of them was not measured."""
    line: tuple[list[float], list[float]] = ([], [])
    for i, point in enumerate(zip(xs, ys, strict=True)):
        gap = [math.nan] * (i > 0 and xs[i] - xs[i - 1] > 1)
        for side, value in zip(line, point, strict=True):
            side += [*gap, value]
    return line


def _close_up(flip: Data, today: int, left: float, right: float) -> tuple[float, float]:
    """In the whole of a wide range, a flip is a vertical line."""
    marks = [today, flip["from"] or left, flip["at"], flip["to"] or right]
    margin = max(_LEAST_MARGIN, max(marks) - min(marks)) * 0.6
    return max(left, min(marks) - margin), min(right, max(marks) + margin)


def _without_id(found: re.Match[str]) -> str:
    return "<g" if found[0].startswith("<g") else ""


def _without_family(found: re.Match[str]) -> str:
    return f"font-size: {found[1]}" if found[1] else "font-family: inherit"


def _short(value: float) -> str:
    for least, suffix in _PREFIXES:
        if abs(value) >= least:
            return w.number(value / min(least, 1000 if suffix == "k" else least)) + suffix
    return w.number(value)
