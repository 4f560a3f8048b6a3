"""What to check for one spec: the flags, then playspec.toml, then the defaults."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from playspec._workers.shard import WHOLE, Shard
from playspec.conformance._cases import make_cases
from playspec.conformance._check.units import Unit
from playspec.conformance._findings import Case, Params, Replay
from playspec.conformance._hosts.builtin import BUILT_IN_HOSTS
from playspec.conformance._hosts.pool import HostRef, Port, host_name
from playspec.conformance._project.config import Config, read_config
from playspec.conformance._project.lock import Lock, read_lock
from playspec.conformance._project.paths import lock_path
from playspec.conformance._project.replays import read_replay
from playspec.conformance._seeds import DEFAULT_SEEDS, Seeds
from playspec.conformance._shell import command_line
from playspec.spec import Problem, SpecError
from playspec.spec._shared import CheckedSpec, did_you_mean

# Small units share out well, and large ones keep the hosts of one process busy side by side.
MIN_UNITS = 16
SEEDS_PER_UNIT = range(16, 2001)


@dataclass(frozen=True)
class Options:
    """The flags of `check`. None is a flag that was not given."""

    seeds: Seeds | None = None
    hosts: Sequence[str] | None = None
    ports: Sequence[Port] | None = None
    """Those of `--host`, where there is such a flag."""
    timeout_sec: float | None = None
    policies: Sequence[str] | None = None
    presets: Sequence[str] | None = None
    overrides: Params = field(default_factory=dict)
    max_steps: int | None = None
    locked: bool = False
    coverage: bool = False
    fuzz: int = 0
    playthrough: bool | None = None
    targets: bool = True
    replay: Path | None = None
    shard: Shard = WHOLE

    @property
    def narrowed(self) -> bool:
        """Whether the flags leave out ways to play that playspec.toml may count on."""
        given = (self.policies, self.presets, self.overrides, self.replay)
        return any(given) or self.max_steps is not None

    @property
    def asks_for_more(self) -> bool:
        """Whether the flags ask for a stage that comes after the seeds."""
        return self.locked or self.coverage or self.fuzz > 0


@dataclass(frozen=True)
class Plan:
    spec: CheckedSpec
    options: Options
    config: Config
    plays: list[tuple[Case, Seeds]]
    hosts: tuple[HostRef, ...]
    """Those to compare with the reference, which always plays."""
    lock: Lock | None
    replay: Replay | None

    @property
    def share(self) -> list[tuple[Case, Seeds]]:
        """This shard's part of `plays`."""
        return [(case, seeds.dealt_to(self.options.shard)) for case, seeds in self.plays]

    @property
    def runs(self) -> int:
        return sum(len(seeds) for _, seeds in self.share)

    @property
    def wants_playthrough(self) -> bool:
        flag = self.options.playthrough
        return self.config.playthrough if flag is None else flag

    def units(self, hosts: tuple[HostRef, ...]) -> Iterator[Unit]:
        known, coverage = self.config.known_failures, self.options.coverage
        size = min(max(self.runs // MIN_UNITS, SEEDS_PER_UNIT[0]), SEEDS_PER_UNIT[-1])
        for case, seeds in self.share:
            for chunk in seeds.chunks(size):
                yield Unit(self.spec, case, chunk, hosts, known, coverage)

    def command(self, host: str, *flags: str) -> str:
        """The `check` that plays on this host alone."""
        ports = [port for port in self.options.ports or () if port.name == host]
        hosts = ["--hosts", host]
        if ports:
            hosts = ["--hosts", "py", "--host", f"{host}={shlex.join(ports[0].command)}"]
        return command_line(["playspec", "check", spec_argument(self.spec), *hosts, *flags])

    def fuzz_command(self) -> str:
        """The `check` that makes the same search, on few seeds."""
        ports = self.options.ports or ()
        hosts = ["py", *(host_name(ref) for ref in self.hosts)]
        words = ["--hosts", ",".join(it for it in hosts if it not in map(host_name, ports))]
        for port in ports:
            words += ["--host", f"{port.name}={shlex.join(port.command)}"]
        steps = max(case.max_steps for case, _ in self.plays)
        words += ["--seeds", "1", "--max-steps", str(steps), "--fuzz", str(self.options.fuzz)]
        return command_line(["playspec", "check", spec_argument(self.spec), *words])


def spec_argument(spec: CheckedSpec) -> str:
    return f"./{spec.path}" if spec.path.startswith("-") else spec.path


def make_plan(spec: CheckedSpec, options: Options) -> Plan:
    """Reads all that goes with the spec. Raises SpecError, so that bad input shows at once."""
    config = read_config(spec, None if options.ports is None else [*map(host_name, options.ports)])
    presets: Sequence[str | None] | None = options.presets
    if presets is None and config.presets is not None:
        presets = [None, *config.presets]
    max_steps = config.max_steps if options.max_steps is None else options.max_steps
    policies = options.policies or config.policies
    cases = make_cases(spec, policies, presets, options.overrides, max_steps)
    plays = [(c, options.seeds or config.seeds_of(c.policy) or DEFAULT_SEEDS) for c in cases]
    lock = read_lock(lock_path(spec)) if lock_path(spec).exists() else None
    replay = read_replay(options.replay, spec) if options.replay else None
    return Plan(spec, options, config, plays, _choose_hosts(options, config), lock, replay)


def _choose_hosts(options: Options, config: Config) -> tuple[HostRef, ...]:
    known: dict[str, HostRef | None] = {name: name for name in BUILT_IN_HOSTS}
    given = {port.name: port for port in options.ports or ()}
    known |= {**config.ports, **given}
    names = [*(options.hosts or config.hosts or known), *given]
    for name in names:
        if name not in known:
            hint = did_you_mean(name, known) or "add a port with --host NAME=COMMAND"
            raise SpecError([Problem(f"there is no host {name!r} ({', '.join(known)})", hint=hint)])
    chosen = filter(None, (known[name] for name in dict.fromkeys(names) if name != "py"))
    timeout = options.timeout_sec
    return tuple(
        replace(ref, timeout_sec=timeout) if timeout and isinstance(ref, Port) else ref
        for ref in chosen
    )
