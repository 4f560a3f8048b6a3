"""`--seats` for the page, where a seat may also go to a person."""

from collections.abc import Mapping

import typer

from playspec.conformance._shared import all_policies, knows_policy, make_case
from playspec.sim._shared import names_in, seats_of
from playspec.spec._shared import CheckedSpec

_PERSON = ("person", "human")


def page_seats(
    spec: CheckedSpec, text: str | None, preset: str | None, params: Mapping[str, int | bool]
) -> tuple[str | None, ...] | None:
    """Each seat's bot, or None for a person. Raises SpecError for an unknown preset or bot."""
    make_case(spec, None, preset, params)
    if text is None:
        return None
    if not spec.players:
        raise typer.BadParameter("this spec has no players section", param_hint="--seats")
    names, count = [name.strip() for name in names_in(text)], seats_of(spec, params, preset)
    if len(names) != count:
        message = f"name person or a bot for each seat: {count}, not {len(names)}"
        raise typer.BadParameter(message, param_hint="--seats")
    people = [name for name in _PERSON if name not in spec.policies]
    for name in names:
        if name not in (*people, "default") and not knows_policy(spec, name):
            known = ", ".join([*people[:1], *all_policies(spec)])
            message = f"there is no policy {name!r}: a seat takes {known} or search:N"
            raise typer.BadParameter(message, param_hint="--seats")
    return tuple(
        None if name in people else make_case(spec, name, preset, params).policy for name in names
    )
