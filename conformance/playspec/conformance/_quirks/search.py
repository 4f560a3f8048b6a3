"""Looks for the fewest quirks that reproduce every sighting."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from playspec.conformance._quirks.evidence import Sighting
from playspec.conformance._quirks.trial import Laboratory, Theory
from playspec.sim._interpreter.quirks import QUIRKS, RULES, Form
from playspec.sim._interpreter.switches import Switch

MAX_SWITCHES = 5
LEADS_FOLLOWED = 4

_FORMS = [form for quirk in RULES for form in quirk.forms]


@dataclass(frozen=True)
class Standing:
    """How a theory does on the sightings, taken in order up to the first that contradicts it."""

    theory: Theory
    against: tuple[Sighting, int] | None = None
    """That sighting, and the step."""
    passed: int = 0
    lost: int = 0
    diverging: int = 0
    explained: int = 0
    """The diverging sightings whose first wrong step it reproduces."""
    exact: int = 0
    """Those of them where the port gave a digest or a refusal, and did not just break."""

    def after(self, lab: Laboratory, sighting: Sighting) -> "Standing":
        trial = lab.trial(self.theory, sighting)
        if trial.contradicted:
            return replace(self, against=(sighting, trial.matched))
        beyond = 0 if sighting.parts_at is None else trial.matched - sighting.parts_at
        return replace(
            self,
            passed=self.passed + 1,
            lost=self.lost + trial.lost,
            diverging=self.diverging + (sighting.parts_at is not None),
            explained=self.explained + (beyond > 0),
            exact=self.exact + (beyond > trial.broke_alike),
        )

    @property
    def progress(self) -> tuple[int, int]:
        return self.passed, self.against[1] if self.against else 0

    @property
    def fits(self) -> bool:
        """A theory that soon breaks the rules is contradicted nowhere, and yet explains little."""
        return self.against is None and 2 * self.explained >= self.diverging

    @property
    def proven(self) -> bool:
        """A wrong generator breaks nearly every run, so broken runs alone do not prove one."""
        local = all(QUIRKS[switch.form.quirk].by_line for switch in self.theory)
        return self.fits and (local or self.exact > 0)


def _weigh(lab: Laboratory, theory: Theory, sightings: Sequence[Sighting]) -> Standing:
    standing = Standing(theory)
    for sighting in sightings:
        standing = standing.after(lab, sighting)
        if standing.against:
            break
    return standing


def search(lab: Laboratory, sightings: Sequence[Sighting]) -> list[Standing]:
    """All theories of the smallest size that fit. Each round mends a lead's first contradiction."""
    leads = [_weigh(lab, (), sightings)]
    tried: set[frozenset[Switch]] = set()
    for size in range(1, MAX_SWITCHES + 1):
        advanced, stuck = [], []
        for lead in leads:
            if lead.against is None:
                continue
            sighting, step = lead.against
            for theory in _extensions(lab, lead.theory, sighting, step):
                if frozenset(theory) in tried:
                    continue
                tried.add(frozenset(theory))
                trial = lab.trial(theory, sighting, step)
                if not trial.contradicted:
                    advanced.append(_weigh(lab, theory, sightings))
                elif size == 1 and trial.matched == step and theory[-1].at is None:
                    # One step may hold two mistakes, of which neither helps alone.
                    stuck.append(replace(lead, theory=theory))
        fits = [standing for standing in advanced if standing.fits]
        if fits:
            return fits
        advanced.sort(key=lambda standing: standing.progress, reverse=True)
        leads = [standing for standing in advanced if standing.against][:LEADS_FOLLOWED] + stuck
    return []


def _extensions(lab: Laboratory, theory: Theory, sighting: Sighting, step: int) -> Iterator[Theory]:
    forms = [form for form in _FORMS if not _overridden(form, None, theory)]
    chances = lab.chances(theory, sighting.replay, forms, step)
    for form in forms:
        if form in chances:
            yield (*theory, Switch(form))
    for form in forms:
        if form in chances and QUIRKS[form.quirk].by_line:
            lines = (at for at in chances[form] if not _overridden(form, at, theory))
            yield from ((*theory, Switch(form, at)) for at in lines)


def _overridden(form: Form, at: str | None, theory: Theory) -> bool:
    """Whether the theory already replaces one of the form's primitives there."""
    return any(
        switch.at in (None, at) and switch.form.changes.keys() & form.changes.keys()
        for switch in theory
    )
