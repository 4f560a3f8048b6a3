"""Compares what the probe read off the page with a moment of the reference."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from playspec.spec._shared import CheckedSpec, clipped
from playspec.web._playthrough.findings import Flaw
from playspec.web._playthrough.reference import Moment, Sight
from playspec.web._playthrough.secrets import check_secrets

Reading = Mapping[str, Any]

_SHOWN_PARTS = ("label", "icon", "text", "badge", "value", "note", "max")
_LONGEST_QUOTE = 120
# As many as the page keeps.
_LOG_LINES = 300


def compare(spec: CheckedSpec, moment: Moment, page: Reading, holder: int | None = None) -> None:
    """Raises a Flaw at the first difference."""
    if moment.fault:
        _expect("the fault", moment.fault.digest(), page["fault"])
    else:
        _expect("the fault", None, page["fault"])
        _compare_saves(moment.save, json.loads(page["save"]))
        check_secrets(spec, moment, page, holder)
    _compare_controls(moment, page)
    if page["end"] != moment.end:
        raise _wrongly_shown("the end of the run", page["end"], moment.end)
    if page["overflow"]:
        raise Flaw("overflow", f"the page is {page['overflow']} px wider than the screen")
    if moment.fault or page["seat"] is None:
        return
    sight = moment.sights[page["seat"]]
    _compare_table(moment, page)
    if sight.news is not None and not _is_whole(page["news"], sight.news, spec):
        raise _wrongly_shown("the step's events", page["news"], sight.news)
    if sight.question and _is_to_move(moment, page) and page["question"] != sight.question:
        raise _wrongly_shown("the question", page["question"], sight.question)


def _is_whole(shown: list[str], news: list[str], spec: CheckedSpec) -> bool:
    """The page keeps only so many lines, and with players some of them are other seats'."""
    kept = _LOG_LINES // (2 if spec.players else 1)
    return shown == news if len(news) <= kept else bool(shown) and shown == news[-len(shown) :]


def _is_to_move(moment: Moment, page: Reading) -> bool:
    return page["seat"] == moment.mover and moment.mover in moment.people


def _compare_table(moment: Moment, page: Reading) -> None:
    """A table that is wrong for its seat and right for another is a leak."""
    flaws = [_flaw_in_table(sight, page["shown"]) for sight in moment.sights]
    if flaw := flaws[page["seat"]]:
        if None in flaws:
            raise Flaw("leak", f"seat {page['seat']} sees seat {flaws.index(None)}'s view: {flaw}")
        raise flaw


def _flaw_in_table(sight: Sight, shown: Mapping[str, list[str]]) -> Flaw | None:
    try:
        if sight.view:
            _compare_view(sight.view, shown)
        else:
            _compare_default_layout(sight, shown)
    except Flaw as flaw:
        return flaw
    return None


def _quote(value: Any) -> str:
    return clipped(json.dumps(value, ensure_ascii=False), _LONGEST_QUOTE)


def _expect(what: str, expected: Any, actual: Any) -> None:
    if actual != expected:
        message = f"{what} is {_quote(actual)} in the page, but {_quote(expected)} in the reference"
        raise Flaw("state", message)


def _wrongly_shown(what: str, actual: Any, expected: Any) -> Flaw:
    return Flaw("shown", f"{what} shows as {_quote(actual)}, but should be {_quote(expected)}")


def _compare_saves(expected: Mapping[str, Any], actual: Mapping[str, Any]) -> None:
    for key in ("seed", "steps", "over", "won"):
        _expect(key, expected[key], actual[key])
    for section in ("params", "state", "streams"):
        for name, value in expected[section].items():
            # Only the reference's policy draws, since the page is played by hand.
            if (section, name) != ("streams", "policy"):
                _expect(f"{section}.{name}", value, actual[section].get(name))


def _beginnings(action: str) -> list[str]:
    """`play(0)` and `play(0, 2)` for `play(0, 2)`: what a control may choose of it."""
    return [f"{action[: comma.start()]})" for comma in re.finditer(",", action)] + [action]


def _compare_controls(moment: Moment, page: Reading) -> None:
    legal = moment.legal if _is_to_move(moment, page) else []
    beginnings = {start for action in legal for start in _beginnings(action)}
    obstacles: dict[str, list[str | None]] = defaultdict(list)
    for controls, allowed in ((page["controls"], set(legal)), (page["steps"], beginnings)):
        for action, obstacle in controls:
            if action not in allowed:
                raise Flaw("illegal", f"{action} is not legal, but the page offers it")
            obstacles[action].append(obstacle)
    for action in legal:
        starts = [start for start in _beginnings(action) if start in obstacles]
        if not starts and action.partition("(")[0] not in page["searches"]:
            raise Flaw("soft-lock", f"{action} is legal, but there is nothing to click")
        if obstacle := next((it for start in starts for it in obstacles[start] if it), None):
            raise Flaw("soft-lock", f"the control for {action} {obstacle}")


def _nodes(widgets: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    for widget in widgets:
        yield widget
        yield from widget.get("items", ())
        yield from _nodes(widget.get("widgets", []))


def _compare_view(view: Mapping[str, Any], shown: Mapping[str, list[str]]) -> None:
    expected: dict[str, list[str]] = defaultdict(list)
    for node in _nodes(view["widgets"]):
        for part in _SHOWN_PARTS:
            if text := str(node.get(part, "")):
                expected[f"{node['at']}#{part}"].append(text)
    # A text that the view does not have is wrong too; the log alone gets a heading from the page.
    logs = {f"{it['at']}#label" for it in _nodes(view["widgets"]) if it.get("type") == "log"}
    extra = [name for name in shown if name.startswith("/view/") and name not in logs]
    for name in dict.fromkeys([*expected, *extra]):
        texts, actual = expected[name], shown.get(name, [])
        if actual != texts:
            pairs = (pair for pair in zip(actual, texts, strict=False) if pair[0] != pair[1])
            at, _, part = name.partition("#")
            raise _wrongly_shown(f"the {part} of {at}", *next(pairs, (actual, texts)))


def _compare_default_layout(sight: Sight, shown: Mapping[str, list[str]]) -> None:
    """There a text is named by the place of its value, such as `/state/enemies/0/hp#value`."""
    for name, texts in shown.items():
        found = re.fullmatch(r"/(state|derived)/([^#]+)#(\w+)", name)
        if not found:
            continue
        path = found[2].split("/")
        if path[0] not in sight.observed:
            raise Flaw("shown", f"{path[0]} is hidden, but the page shows it")
        value: Any = sight.observed
        try:
            for key in path:
                value = value[int(key) if isinstance(value, list) else key]
        except (LookupError, TypeError):
            raise Flaw("shown", f"the page shows {'.'.join(path)}, which is not there") from None
        if found[3] == "value" and type(value) is int and texts != [str(value)]:
            raise _wrongly_shown(".".join(path), texts[0], value)
