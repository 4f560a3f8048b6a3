"""Compares what the probe read off the page with a moment of the reference."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from playspec.spec._hints import clipped
from playspec.spec._model.spec import CheckedSpec
from playspec.web._playthrough.findings import Flaw
from playspec.web._playthrough.reference import Moment

Reading = Mapping[str, Any]

_SHOWN_PARTS = ("label", "icon", "text", "badge", "value", "note", "max")
_LONGEST_QUOTE = 120


def compare(spec: CheckedSpec, moment: Moment, page: Reading) -> None:
    """Raises a Flaw at the first difference."""
    if moment.fault:
        _expect("the fault", moment.fault.digest(), page["fault"])
    else:
        _expect("the fault", None, page["fault"])
        _compare_saves(moment.save, json.loads(page["save"]))
    _compare_controls(moment, page)
    if page["end"] != moment.end:
        raise _wrongly_shown("the end of the run", page["end"], moment.end)
    if page["overflow"]:
        raise Flaw("overflow", f"the page is {page['overflow']} px wider than the screen")
    if moment.fault:
        return
    if moment.view:
        _compare_view(moment.view, page["shown"])
    else:
        _compare_default_layout(spec, moment, page["shown"])
    # The page shows only the last few lines of a busy step.
    if moment.news is not None and page["news"] != moment.news[-max(1, len(page["news"])) :]:
        raise _wrongly_shown("the step's events", page["news"], moment.news)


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


def _compare_controls(moment: Moment, page: Reading) -> None:
    legal = set(moment.legal)
    obstacles: dict[str, list[str | None]] = defaultdict(list)
    for action, obstacle in page["controls"]:
        if action not in legal:
            raise Flaw("illegal", f"{action} is not legal, but the page offers it")
        obstacles[action].append(obstacle)
    for action in moment.legal:
        if action not in obstacles and action.partition("(")[0] not in page["searches"]:
            raise Flaw("soft-lock", f"{action} is legal, but there is nothing to click")
        if obstacle := next(filter(None, obstacles[action]), None):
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
    for name, texts in expected.items():
        actual = shown.get(name, [])
        if actual != texts:
            pairs = (pair for pair in zip(actual, texts, strict=False) if pair[0] != pair[1])
            at, _, part = name.partition("#")
            raise _wrongly_shown(f"the {part} of {at}", *next(pairs, (actual, texts)))


def _compare_default_layout(
    spec: CheckedSpec, moment: Moment, shown: Mapping[str, list[str]]
) -> None:
    """There a text is named by the place of its value, such as `/state/enemies/0/hp#value`."""
    values = {"state": moment.save["state"], "derived": moment.derived}
    for name, texts in shown.items():
        found = re.fullmatch(r"/(state|derived)/([^#]+)#(\w+)", name)
        if not found:
            continue
        path = found[2].split("/")
        is_hidden = path[0] in spec.state and spec.state[path[0]].hidden
        if is_hidden or path[0] not in values[found[1]]:
            raise Flaw("shown", f"{path[0]} is hidden, but the page shows it")
        value: Any = values[found[1]]
        for key in path:
            value = value[int(key) if isinstance(value, list) else key]
        if found[3] == "value" and type(value) is int and texts != [str(value)]:
            raise _wrongly_shown(".".join(path), texts[0], value)
