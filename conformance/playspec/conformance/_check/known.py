"""Known failures: what may fail for now, and must be struck off once it passes."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from playspec._workers.errors import HostError
from playspec.conformance._findings import Case, Failure, Place, Replay, SpecResult
from playspec.conformance._hosts.host import Host
from playspec.conformance._seeds import Seeds
from playspec.spec._shared import CheckedSpec


@dataclass(frozen=True)
class KnownFailure:
    """An entry of playspec.toml. What it leaves out matches anything."""

    file: str
    line: int
    host: str
    reason: str
    seeds: Seeds | None = None
    policy: str | None = None
    preset: str | None = None
    scenario: str | None = None

    def covers_case(self, host: str, case: Case) -> bool:
        return (
            self.host == host
            and self.scenario is None
            and self.policy in (None, case.policy)
            and self.preset in (None, case.preset)
        )

    def covers_seed(self, seed: int) -> bool:
        return self.seeds is None or seed in self.seeds

    def covers_replay(self, host: str, spec: CheckedSpec, replay: Replay) -> bool:
        """For a run that no policy played. Listed seeds decide, else the preset's values."""
        if self.host != host or self.scenario is not None:
            return False
        if self.seeds is not None:
            return replay.seed in self.seeds
        preset = spec.presets[self.preset] if self.preset else {}
        return self.policy is None and preset.items() <= replay.params.items()

    def covers_scenario(self, host: str, scenario: str) -> bool:
        whole_host = all(each is None for each in (self.seeds, self.policy, self.preset))
        return self.host == host and self.scenario in (scenario, None) and whole_host


@dataclass
class KnownRecord:
    """How the runs that one entry covers have gone."""

    failed: int = 0
    passed: int = 0
    failed_seeds: set[int] = field(default_factory=set)
    passed_seeds: set[int] = field(default_factory=set)

    def note(self, entry: KnownFailure, seed: int | None, *, agrees: bool) -> None:
        self.passed += agrees
        self.failed += not agrees
        # Only seeds that the entry lists are kept, so memory does not grow with the seeds played.
        if entry.seeds is not None and seed is not None:
            (self.passed_seeds if agrees else self.failed_seeds).add(seed)

    def absorb(self, other: "KnownRecord") -> None:
        self.failed += other.failed
        self.passed += other.passed
        self.failed_seeds |= other.failed_seeds
        self.passed_seeds |= other.passed_seeds


class Ledger:
    """One spec's known failures, and how the runs that they cover have gone."""

    def __init__(self, spec: CheckedSpec, entries: Sequence[KnownFailure]) -> None:
        self.records: defaultdict[KnownFailure, KnownRecord] = defaultdict(KnownRecord)
        self._spec = spec
        self._entries = entries

    def note_scenario(self, host: str, scenario: str, *, agrees: bool) -> bool:
        """Gives whether an entry covers it."""
        entries = [it for it in self._entries if it.covers_scenario(host, scenario)]
        for entry in entries:
            self.records[entry].note(entry, None, agrees=agrees)
        return bool(entries)

    def names(self, host: str) -> bool:
        return any(it.host == host for it in self._entries)

    def covers_replay(self, host: str, replay: Replay) -> bool:
        return any(it.covers_replay(host, self._spec, replay) for it in self._entries)

    def excuses_edge_run(self, host: str, seed: int) -> bool:
        """For one that fails. No policy or preset plays it, so its seed alone decides."""
        entries = [it for it in self._entries if it.host == host and it.scenario is None]
        entries = [it for it in entries if it.covers_seed(seed)]
        for entry in entries:
            self.records[entry].note(entry, seed, agrees=False)
        return bool(entries)

    def covers_run(self, host: str, case: Case, seed: int) -> bool:
        return any(it.covers_case(host, case) and it.covers_seed(seed) for it in self._entries)

    def excuses(self, host: Host, case: Case, run: Replay) -> bool:
        """Whether an entry covers the run, and the host does fail it."""
        try:
            return self.covers_run(host.name, case, run.seed) and bool(host.compare(run))
        except HostError:
            return True

    def settle(
        self,
        result: SpecResult,
        judged: Callable[[KnownFailure], bool],
        *,
        whole: bool,
        all_seeds: bool,
    ) -> None:
        """Warns of each entry, and fails one that passes. A shard is not the `whole` check."""
        for entry in self._entries:
            record = self.records[entry]
            if record.failed:
                known = f"{entry.host} fails {record.failed:,} known runs: {entry.reason}"
                result.warnings.append(known)
            if not judged(entry):
                continue
            if failure := _unexpected_pass(entry, record):
                if whole or entry.seeds or entry.scenario:
                    result.failures.append(failure)
                else:
                    # The run that still fails may be another shard's.
                    result.warnings.append(f"in this shard, {failure.message}")
            elif whole and all_seeds and entry.host in result.hosts and not record.failed:
                place = f"{entry.file}:{entry.line}"
                result.warnings.append(
                    f"{place}: this known failure covers nothing that was played"
                )


def _unexpected_pass(entry: KnownFailure, record: KnownRecord) -> Failure | None:
    cured = record.passed_seeds - record.failed_seeds
    if cured:
        what = f"seeds {Seeds.of(cured)}" if len(cured) > 1 else f"seed {min(cured)}"
    elif record.passed and not record.failed:
        what = f"scenario {entry.scenario}" if entry.scenario else f"all {record.passed} runs"
    else:
        return None
    return Failure(
        "host",
        f"unexpected pass: {entry.host} now passes {what}, listed as a known failure",
        host=entry.host,
        scenario=entry.scenario,
        place=Place(entry.file, entry.line, entry.reason),
        details=["if it is mended, take it out of known_failures"],
    )
