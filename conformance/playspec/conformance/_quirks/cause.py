"""Names a host's mistake, when quirks reproduce what it does and not otherwise."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, cycle, zip_longest
from weakref import WeakKeyDictionary

from playspec.conformance._findings import Case, Replay
from playspec.conformance._hosts.host import Host
from playspec.conformance._ports.connection import run_request
from playspec.conformance._ports.host import PortHost
from playspec.conformance._ports.outcome import by_value, read_reply
from playspec.conformance._ports.prefixes import Ask
from playspec.conformance._quirks.evidence import Sighting, Witness
from playspec.conformance._quirks.search import Standing, is_promising, search
from playspec.conformance._quirks.spelling import spelling_quirks
from playspec.conformance._quirks.trial import Laboratory, Moment, Theory
from playspec.sim import GaveUp
from playspec.sim._shared import QUIRKS
from playspec.spec._shared import CheckedSpec

SAMPLES = 24
DECIDING_SAMPLES = 300
DECIDING_SETUPS = 3000
MAX_SEARCHES = 5
# With fewer divergences reproduced than this, more are looked for.
CONVINCING = 6
# In the interpreter's units, of which it does roughly a million a second.
SEARCH_WORK = 8_000_000
QUICK_WORK = 500_000
# For a port: to find one quirk that reproduces its first wrong step, and else several that do.
UNPROMISING_WORK, PAIRS_WORK = 2_500_000, 1_000_000
SAMPLE_WORK = 1_000_000
DECIDING_WORK = 1_500_000

_ONLY_BREAKS = "The evidence is that the port breaks at just the steps where this makes runs fault"

_inquiries: WeakKeyDictionary[Host, dict[CheckedSpec, "_Inquiry"]] = WeakKeyDictionary()


def likely_cause(
    spec: CheckedSpec,
    host: Host,
    replay: Replay,
    case: Case,
    *,
    others: Sequence[Case] = (),
    quick: bool = False,
) -> str | None:
    """Why `replay` diverges: a quirk's name and then the fix, or None if no quirk explains it.

    A quirk must hold under the `others` too, since some params leave it little to show.
    """
    hands_draws = isinstance(host, PortHost) and host.own_generator
    witness = Witness(spec, _asking(host), hands_draws=hands_draws)
    digests = witness.first_wrong_digest(replay)
    if digests and by_value(digests[1]) == digests[0]:
        return ". Also ".join(map(_advice, spelling_quirks(*digests))) or None
    refuses = not isinstance(host, PortHost) or "refuse" in host.can
    inquiry = _inquiries.setdefault(host, {}).setdefault(spec, _Inquiry(spec, refuses, others))
    fits = inquiry.explain(witness, replay, case, QUICK_WORK if quick else SEARCH_WORK)
    return ". Or ".join(map(_describe, fits)) or None


def is_convincing(spec: CheckedSpec, host: Host) -> bool:
    """Whether the quirks named so far rest on so much that no other cause is worth looking for."""
    inquiry = _inquiries.get(host, {}).get(spec)
    return inquiry is None or inquiry.is_convincing


class _Inquiry:
    """All that is known of one host on one spec, so that its later divergences cost little."""

    def __init__(self, spec: CheckedSpec, refuses: bool, others: Sequence[Case]) -> None:
        self._lab = Laboratory(spec, refuses, 0)
        self._others = others
        self._sightings: list[Sighting] = []
        self._fits: list[Standing] = []
        self._in_vain = 0
        """The work that has been found too little for any theory."""
        self._is_gathered = False

    @property
    def is_convincing(self) -> bool:
        return any(fit.exact >= CONVINCING and fit.exact == fit.diverging for fit in self._fits)

    def explain(self, witness: Witness, replay: Replay, case: Case, work: int) -> list[Standing]:
        """One theory for each set of quirks that fits every run seen."""
        if work <= self._in_vain:
            return []  # More facts cannot make a theory fit where none did.
        sighting = witness.see(replay)
        if sighting is None or sighting.parts_at is None:
            return []
        self._sightings.insert(0, sighting)
        try:
            self._lab.work_left = work
            if not self._is_gathered:
                self._weigh_prospects(sighting, work)
                self._gather(witness, case, replay.seed)
            self._drop_contradicted(sighting)
            for _ in range(MAX_SEARCHES):
                if self._fits:
                    break
                self._fits = search(self._lab, self._sightings)
                if not self._fits:
                    break
                self._test_further(witness, case)
            self._in_vain = 0 if self._fits else SEARCH_WORK
        except GaveUp:
            self._fits, self._in_vain = [], work
        return _best([fit for fit in self._fits if fit.proven])

    def _weigh_prospects(self, sighting: Sighting, work: int) -> None:
        """Raises GaveUp if the search is not worth its work."""
        if work < SEARCH_WORK:
            if not is_promising(self._lab, sighting):
                raise GaveUp("")
        elif self._in_vain:  # After the quick search, and so after the search for edits.
            self._lab.work_left = UNPROMISING_WORK
            if not is_promising(self._lab, sighting):
                self._lab.work_left = min(self._lab.work_left, PAIRS_WORK)
                if not search(self._lab, [sighting]):
                    raise GaveUp("")
            self._lab.work_left = work

    def _gather(self, witness: Witness, case: Case, seed: int) -> None:
        """One step can fit a quirk by chance, so a theory is held to whole runs as well."""
        self._is_gathered = True
        others = cycle([it for it in self._others if it.params != case.params])
        own = ((case, index) for index in range(SAMPLES))
        turns = zip_longest(own, zip(others, range(SAMPLES // 2), strict=False))
        samples = (witness.sample(*it) for turn in turns for it in turn if it)
        with self._lab.allowance(SAMPLE_WORK):
            for replay in chain([witness.play(case, seed, case.policy)], samples):
                steps = len(self._lab.watch((), replay, (), SAMPLE_WORK // 4).moments) - 1
                if sighting := witness.see(replace(replay, actions=replay.actions[:steps])):
                    self._sightings.append(sighting)
        # A wrong theory falls soonest on a run that diverges.
        self._sightings.sort(key=lambda sighting: sighting.parts_at is None)

    def _test_further(self, witness: Witness, case: Case) -> None:
        """Puts to the host the runs that would prove a theory, or tell it from its rivals."""
        with self._lab.allowance(DECIDING_WORK):
            for index in range(SAMPLES, SAMPLES + DECIDING_SETUPS):
                if not self._fits or any(fit.proven for fit in self._fits):
                    break
                replay = witness.sample(case, index, max_steps=0)
                if not all(self._moments(fit.theory, replay)[0].broken for fit in self._fits):
                    self._put(witness, replay)
            for index in range(SAMPLES, SAMPLES + DECIDING_SAMPLES):
                best = _best(self._fits)
                rivals = [fit.theory for fit in best]
                if any(fit.explained < CONVINCING for fit in best):
                    rivals.append(())
                if len(rivals) < 2:
                    break
                replay = witness.sample(case, index)
                if len({self._moments(theory, replay) for theory in rivals}) > 1:
                    self._put(witness, replay)

    def _moments(self, theory: Theory, replay: Replay) -> tuple[Moment, ...]:
        return tuple(self._lab.watch(theory, replay).moments)

    def _put(self, witness: Witness, replay: Replay) -> None:
        if sighting := witness.see(replay):
            self._sightings.append(sighting)
            self._drop_contradicted(sighting)

    def _drop_contradicted(self, sighting: Sighting) -> None:
        standings = [fit.after(self._lab, sighting) for fit in self._fits]
        self._fits = [standing for standing in standings if standing.against is None]


def _asking(host: Host) -> Ask:
    if isinstance(host, PortHost):
        return host.ask
    request = host.request  # type: ignore[attr-defined]  # A built-in host speaks the protocol too.
    return lambda replay: read_reply(request(run_request(replay)), len(replay.actions))


def _best(fits: Sequence[Standing]) -> list[Standing]:
    """Of those that follow the host furthest, the most general for each set of quirks."""
    least_lost = min((fit.lost for fit in fits), default=0)
    by_names: dict[frozenset[str], Standing] = {}
    for fit in sorted(fits, key=lambda fit: sum(switch.at is not None for switch in fit.theory)):
        if fit.lost == least_lost:
            by_names.setdefault(fit.quirks, fit)
    return [fit for names, fit in by_names.items() if not any(other < names for other in by_names)]


def _describe(fit: Standing) -> str:
    lines: dict[str, list[str | None]] = {}
    for switch in fit.theory:
        lines.setdefault(switch.form.quirk, []).append(switch.at)
    names = list(lines)
    # A signed remainder comes with these two, and is the lesser half of either.
    if "int32_wrap" in names or "truncating_division" in names:
        names.sort(key=lambda name: name == "remainder_sign")
    text = ". Also ".join(_advice(name) + _where(lines[name]) for name in names)
    return text if fit.exact else f"{text}. {_ONLY_BREAKS}"


def _advice(name: str) -> str:
    return f"{name}: {QUIRKS[name].advice}"


def _where(lines: Sequence[str | None]) -> str:
    return "" if None in lines else f" (only at {', '.join(filter(None, lines))})"
