"""What an observed build reports as it runs."""

from playspec.sim._runtime.canonical import Action, Json


class Observer:
    """Hears a machine run. Override what you need; every method does nothing by default."""

    def step(self, number: int, action: Action | None) -> None:
        """A step begins. Step 0 is setup, and has no action."""

    def line(self, at: str) -> None:
        """A line of a block, or an expression outside a block, is about to run."""

    def rule(self, name: str, fired: bool) -> None:
        """A rule was tried. One that fired is reported before its block runs."""

    def goal(self, name: str, reached: bool) -> None:
        """A goal was tried."""

    def row(self, table: str, name: str) -> None:
        """A row was used: named, read, drawn, given to a verb, or had a cell or block used."""

    def event(self, at: str, event: list[Json]) -> None:
        """A line emitted `[name, argument, ...]`."""

    def write(self, at: str, path: tuple[str | int, ...], value: int | bool | str | None) -> None:
        """A line wrote to state, a resource, `won` or `over`.

        `path` leads into the JSON form: `("enemies", 0, "hp")`. A list method reports its list.
        `value` is the new JSON value, or None for a list, a record or a map.
        """
