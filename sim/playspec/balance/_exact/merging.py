"""Which states can stand for each other, and a stepper that plays by that."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from playspec.balance._exact.counters import Counters
from playspec.balance._exact.decks import with_lazy_decks
from playspec.balance._exact.liveness import Liveness
from playspec.balance._exact.ordering import Ordering
from playspec.balance._exact.reports import with_rising
from playspec.balance._exact.stepper import Failure, State, Stepper, sort_piles, with_shortcuts
from playspec.balance._exact.tree import Tree
from playspec.balance._exact.uses import Uses
from playspec.spec._shared import CheckedSpec


class Exemptions(NamedTuple):
    """What an earlier try showed must not be merged. `whole_counters` keep their value."""

    whole_counters: frozenset[str] = frozenset()
    loops_read_order: bool = False

    def with_counters(self, *names: str) -> "Exemptions":
        return self._replace(whole_counters=self.whole_counters.union(names))


class Merging:
    """`spec` is the spec as rewritten. A step of it may raise CounterFell.

    `Ordering` explains `player_sees` and `every_action`.
    """

    def __init__(
        self,
        spec: CheckedSpec,
        params: Mapping[str, int],
        tree: Tree,
        exempt: Exemptions,
        *,
        player_sees: bool = False,
        every_action: bool = False,
        max_steps: int | None = None,
    ) -> None:
        uses = self.uses = Uses(spec)
        liveness = Liveness(uses)
        ordering = Ordering(uses, player_sees, every_action, exempt.loops_read_order)
        self.live, self.overwritten = liveness.live, liveness.overwritten
        self.decks = {name for owner, name in ordering.decks if owner is None}
        self.counters = {
            name: counter
            for name, counter in Counters(uses, params, uses.after_setup).find().items()
            if name not in exempt.whole_counters and (name in self.live or name == "steps")
        }
        if max_steps is not None and "steps" in self.counters:
            self.counters["steps"].compare_with(max_steps)
        self.carried = [it for it in self.counters.values() if it.carried]
        capped = [name for name, it in self.counters.items() if it.cap is not None]
        self.spec = with_rising(with_lazy_decks(uses, ordering), uses.after_setup, capped)
        self.stepper = Stepper(with_shortcuts(self.spec), params, tree, ordering.piles)
        slots = self.stepper.slots
        self.unread = [slots[name] for name in spec.variables if name not in self.live]
        measured = uses.analysis.facts(spec.metrics).state
        self.unread_at_end = [slots[name] for name in spec.variables if name not in measured]
        self._faults_in_order = ordering.faults_in_order
        self._blank: dict[int, Any] = {}
        self._sorted = [slots[name] for name in ordering.piles & self.live]
        self._folded = [
            (slots[name], it, [slots[n] for k in it.noted if (n := f"noted.{k}") in slots])
            for name, it in self.counters.items()
        ]

    def merged(self, outcome: State) -> tuple[State, tuple[int, ...]]:
        """The state that stands for this one, and what folding took off the carried counters."""
        values, gains = list(outcome), []
        for slot in self.unread:
            values[slot] = self._blank.setdefault(slot, outcome[slot])
        sort_piles(values, self._sorted)
        for slot, counter, noted in self._folded:
            folded = values[slot] = counter.folded(outcome[slot])
            for other in noted:
                values[other] = folded
            if counter.carried:
                gains.append(outcome[slot] - folded)
        return tuple(values), tuple(gains)

    def may_hide_faults(self, failures: Iterable[Failure]) -> bool:
        """Whether a list in its true order might have led to other faults than these."""
        return any(it.at in self._faults_in_order for it in failures)
