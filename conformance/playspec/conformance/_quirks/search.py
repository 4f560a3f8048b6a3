"""Looks for the fewest quirks that reproduce every sighting."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from playspec.conformance._quirks.evidence import Sighting
from playspec.conformance._quirks.trial import Laboratory, Theory
from playspec.sim._shared import QUIRKS, RULES, Form, Switch

MAX_SWITCHES = 5
LEADS_FOLLOWED = 4
# Once a theory fits, this much more work goes into finding its rivals.
RIVAL_WORK = 2_000_000

# Every quirk's usual form comes first, in case the work runs out.
_FORMS = [
    *(quirk.forms[0] for quirk in RULES),
    *(form for quirk in RULES for form in quirk.forms[1:]),
]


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
    def quirks(self) -> frozenset[str]:
        return frozenset(switch.form.quirk for switch in self.theory)

    @property
    def progress(self) -> tuple[int, int]:
        return self.passed - self.lost, self.against[1] if self.against else 0

    @property
    def fits(self) -> bool:
        """A theory that soon breaks the rules is contradicted nowhere, and yet explains little."""
        return self.against is None and 2 * self.explained >= self.diverging

    @property
    def proven(self) -> bool:
        """A wrong generator breaks nearly every run, so broken runs alone do not prove one."""
        local = all(QUIRKS[name].by_line for name in self.quirks)
        return self.fits and (local or self.exact > 0)


def _weigh(lab: Laboratory, theory: Theory, sightings: Sequence[Sighting]) -> Standing:
    standing = Standing(theory)
    for sighting in sightings:
        standing = standing.after(lab, sighting)
        if standing.against:
            break
    return standing


def search(lab: Laboratory, sightings: Sequence[Sighting]) -> list[Standing]:
    """The smallest theories that fit: one for each set of quirks, as far as the work allows."""
    found = _fits(lab, sightings)
    fits = list(islice(found, 1))
    with lab.allowance(RIVAL_WORK):
        for fit in found:
            fits.append(fit)
    return fits


def is_promising(lab: Laboratory, sighting: Sighting) -> bool:
    """Whether some one quirk reproduces the step at which the sighting parts."""
    step = sighting.parts_at or 0
    trials = (lab.trial(it, sighting, step) for it in _extensions(lab, (), sighting, step))
    # One that has broken the run before then is not contradicted, and yet says nothing.
    return any(not it.contradicted and it.matched >= step for it in trials)


def _fits(lab: Laboratory, sightings: Sequence[Sighting]) -> Iterator[Standing]:
    """Each round adds a switch to each lead, to mend its first contradiction."""
    leads = [_weigh(lab, (), sightings)]
    tried: set[frozenset[Switch]] = set()
    settled: set[frozenset[str]] = set()
    for size in range(1, MAX_SWITCHES + 1):
        advanced, stuck, found = [], [], False
        for lead in leads:
            if lead.against is None:
                continue
            sighting, step = lead.against
            for theory in _extensions(lab, lead.theory, sighting, step):
                if frozenset(theory) in tried or Standing(theory).quirks in settled:
                    continue
                tried.add(frozenset(theory))
                trial = lab.trial(theory, sighting, step)
                if trial.contradicted:
                    # One step may hold two mistakes, of which neither helps alone.
                    if size == 1 and trial.matched == step and theory[-1].at is None:
                        stuck.append(replace(lead, theory=theory))
                elif (standing := _weigh(lab, theory, sightings)).fits:
                    found = True
                    if standing.exact and not standing.lost:
                        settled.add(standing.quirks)
                    yield standing
                elif trial.matched > step:
                    advanced.append(standing)
        if found:
            return
        leads = _most_promising(advanced) + stuck


def _most_promising(standings: Sequence[Standing]) -> list[Standing]:
    """Forms of one quirk that get equally far count as one lead."""
    distinct: dict[object, Standing] = {}
    for standing in sorted(standings, key=lambda standing: standing.progress, reverse=True):
        distinct.setdefault((standing.quirks, standing.against), standing)
    return [standing for standing in distinct.values() if standing.against][:LEADS_FOLLOWED]


def _extensions(lab: Laboratory, theory: Theory, sighting: Sighting, step: int) -> Iterator[Theory]:
    forms = [form for form in _FORMS if not _overridden(form, None, theory)]
    so_far = replace(sighting.replay, actions=sighting.replay.actions[:step])
    chances = lab.watch(theory, so_far, forms).chances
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
