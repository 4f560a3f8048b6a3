"""Finds what a page shows of one seat to the person in another."""

from collections.abc import Mapping
from typing import Any

from playspec.spec._shared import CheckedSpec, clipped
from playspec.web._playthrough.findings import Flaw
from playspec.web._playthrough.reference import Moment, Sight

# A shorter text could be a part of something else on the page by chance.
_SHORTEST_SECRET = 8
_LONGEST_QUOTE = 120


def check_secrets(
    spec: CheckedSpec, moment: Moment, page: Mapping[str, Any], holder: int | None
) -> None:
    """`holder` is the person who lifted the curtain last, since the page was loaded."""
    seat, people = page["seat"], moment.people or [0]
    if seat is None:
        if page["shown"] or page["controls"] or page["steps"]:
            raise Flaw("leak", "the table is drawn behind the curtain")
    elif seat not in people:
        raise Flaw("leak", f"the page shows the view of seat {seat}, which is a bot's")
    elif len(people) > 1 and seat != holder and any(it.own for it in spec.state.values()):
        raise Flaw("leak", f"the page shows the view of seat {seat} with no curtain before it")
    # Without a curtain, all the people are looking.
    for looker in [seat] if seat is not None and seat == holder else people:
        for owner, text in _secrets_from(moment, looker):
            # In a game without secrets, no curtain hides what the mover is asked.
            if text in page["words"] and (owner != seat or text != page["question"]):
                quoted = clipped(text, _LONGEST_QUOTE)
                raise Flaw("leak", f'seat {looker} is shown "{quoted}", which is for seat {owner}')


def _secrets_from(moment: Moment, looker: int) -> list[tuple[int, str]]:
    own = moment.sights[looker]
    known = "\n".join([*_texts(own), str(own.view)])
    return [
        (owner, text)
        for owner, sight in enumerate(moment.sights)
        for text in dict.fromkeys(_texts(sight))
        if owner != looker and len(text) >= _SHORTEST_SECRET and text not in known
    ]


def _texts(sight: Sight) -> list[str]:
    return [*sight.told, *filter(None, [sight.question])]
