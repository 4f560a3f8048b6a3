"""playspec.toml: what `check` would otherwise be told by flags."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from playspec.conformance._cases import default_policy
from playspec.conformance._check.known import KnownFailure
from playspec.conformance._exports import Export
from playspec.conformance._hosts.builtin import BUILT_IN_HOSTS
from playspec.conformance._hosts.pool import PORT_TIMEOUT_SEC, Port
from playspec.conformance._project.exports import listed_exports
from playspec.conformance._project.names import Names
from playspec.conformance._project.paths import find_config
from playspec.conformance._project.toml import Keys, TomlFile
from playspec.conformance._seeds import Seeds
from playspec.conformance._shell import split_command
from playspec.spec import SpecError
from playspec.spec._shared import CheckedSpec, did_you_mean

MAX_TIMEOUT_SEC = 86_400


@dataclass(frozen=True)
class Config:
    """What the nearest playspec.toml says of one spec. None is what it leaves open."""

    seeds: Seeds | None = None
    seeds_for: Mapping[str, Seeds] = field(default_factory=dict)
    policies: list[str] | None = None
    presets: list[str] | None = None
    max_steps: int | None = None
    hosts: list[str] | None = None
    playthrough: bool = True
    ports: Mapping[str, Port | None] = field(default_factory=dict)
    """Every port of the file; None for one that is for other specs."""
    known_failures: tuple[KnownFailure, ...] = ()
    exports: tuple[Export, ...] = ()
    warnings: tuple[str, ...] = ()

    def seeds_of(self, policy: str) -> Seeds | None:
        return self.seeds_for.get(policy, self.seeds)


def read_config(spec: CheckedSpec, flag_ports: Collection[str] | None = None) -> Config:
    """`flag_ports` are those of `--host`, or None for a command that has no such flag."""
    path = find_config(Path(spec.path))
    return Config() if path is None else _Reader(TomlFile(path), spec, flag_ports).read()


def port_name(name: str) -> str:
    if name in BUILT_IN_HOSTS:
        raise ValueError(f"`{name}` is a built-in host: give the port another name")
    if not re.fullmatch(r"\w[\w.+#-]*", name):
        raise ValueError(f"a port's name has letters, digits and `_.+#-` only, unlike {name!r}")
    return name


def port_command(value: Any) -> tuple[str, ...]:
    """A command as words, from text or a list."""
    try:
        words = split_command(value) if isinstance(value, str) else _names(value)
    except ValueError as error:
        raise ValueError(f"cannot read the command: {str(error).lower()}") from None
    if not words:
        raise ValueError("the command is empty")
    return tuple(words)


def _seeds(value: Any) -> Seeds:
    parts = value if isinstance(value, list) else [value]
    if not parts or not all(type(part) in (int, str) for part in parts):
        raise ValueError('it must be a range such as "1..200", or a list of seeds and ranges')
    return Seeds.parse(",".join(map(str, parts)))


def _names(value: Any) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise ValueError('it must be a list of texts, such as ["a", "b"]')
    return value


def _some_names(value: Any) -> list[str]:
    if not _names(value):
        raise ValueError("an empty list would leave nothing to check")
    return _names(value)


def _such_that(test: Callable[[Any], bool], wanted: str) -> Callable[[Any], Any]:
    def read(value: Any) -> Any:
        if not test(value):
            raise ValueError(f"it must be {wanted}")
        return value

    return read


_text = _such_that(lambda value: isinstance(value, str), "text")
_Readers = Mapping[str, Callable[[Any], Any]]
_SETTINGS: _Readers = {
    "seeds": _seeds,
    "seeds_for": _such_that(lambda value: isinstance(value, dict), "a table of policy = seeds"),
    "policies": _some_names,
    "presets": _names,
    "max_steps": _such_that(lambda n: type(n) is int and 0 < n < 2**53, "a whole number above 0"),
    "hosts": _some_names,
    "playthrough": _such_that(lambda value: isinstance(value, bool), "true or false"),
}
_SECTIONS: _Readers = dict.fromkeys(
    ("specs", "ports", "known_failures", "exports"), lambda value: value
)
_PORT: _Readers = {
    "command": port_command,
    "specs": _some_names,
    "timeout": _such_that(
        lambda n: type(n) in (int, float) and 0 < n <= MAX_TIMEOUT_SEC, "a number of seconds"
    ),
}
_KNOWN_FAILURE: _Readers = {
    **dict.fromkeys(("host", "reason", "spec", "policy", "preset", "scenario"), _text),
    "seeds": _seeds,
}


_KINDS = {"policies": "policy", "seeds_for": "policy", "presets": "preset"}


class _Reader:
    def __init__(
        self, file: TomlFile, spec: CheckedSpec, flag_ports: Collection[str] | None
    ) -> None:
        self._file = file
        self._spec = spec
        self._folder = file.path.parent.resolve()
        self._names = Names(file, spec)
        self._flag_ports = flag_ports
        self._hosts = [*BUILT_IN_HOSTS, *(flag_ports or ())]

    def read(self) -> Config:
        top = self._fields((), self._file.data, {**_SETTINGS, **_SECTIONS})
        ports = self._ports(top.pop("ports", {}))
        self._hosts += ports
        known = tuple(self._known_failures(top.pop("known_failures", [])))
        top.pop("exports", None)
        own = Path(self._spec.path).resolve()
        exports = tuple(it.export for it in listed_exports(self._file) if it.spec == own)
        sections = self._file.table(("specs",), top.pop("specs", {}))
        # Each setting keeps the keys that lead to it, for complaints about the names in it.
        given: dict[Keys, Any] = {(key,): value for key, value in top.items()}
        origins: dict[str, Keys] = {key: (key,) for key in top}
        for name, section in sections.items():
            settings = self._fields(("specs", name), section, _SETTINGS)
            given |= {("specs", name, key): value for key, value in settings.items()}
            if self._names.means_this_spec(("specs", name), name):
                top |= settings
                origins |= {key: ("specs", name, key) for key in settings}
        for keys, value in given.items():
            self._check_setting(keys, value, in_force=keys in origins.values())
        if self._file.problems:
            raise SpecError(sorted(self._file.problems, key=lambda problem: problem.line or 0))
        top["seeds_for"] = {self._policy(k): v for k, v in top.get("seeds_for", {}).items()}
        warnings = self._names.warnings
        # Hosts named for every spec may include a port that is for some of them.
        for name in top["hosts"] if len(origins.get("hosts", ())) > 1 else ():
            if name in ports and ports[name] is None:
                warnings.append(f"port {name} does not play: its `specs` leave this spec out")
        return Config(
            **top, ports=ports, known_failures=known, exports=exports, warnings=tuple(warnings)
        )

    def _fields(
        self, keys: Keys, table: Any, readers: _Readers, required: tuple[str, ...] = ()
    ) -> dict[str, Any]:
        fields = {}
        for key, value in self._file.table(keys, table, readers).items():
            try:
                fields[key] = readers[key](value)
                if key == "seeds_for":
                    fields[key] = self._fields((*keys, key), value, dict.fromkeys(value, _seeds))
            except ValueError as error:
                self._file.complain((*keys, key), f"bad `{key}`: {error}")
        for key in required:
            if isinstance(table, dict) and key not in table:
                self._file.complain(keys, f"`{key}` is missing here")
        return fields

    def _policy(self, name: str) -> str:
        return default_policy(self._spec) if name == "default" else name

    def _check_setting(self, keys: Keys, value: Any, *, in_force: bool) -> None:
        key, spec = str(keys[-1]), str(keys[1]) if len(keys) > 1 else None
        for name in value if key in (*_KINDS, "hosts") else ():
            if key == "hosts":
                self._check_host((*keys, name), name)
            elif in_force:
                self._names.require_here((*keys, name), _KINDS[key], name)
            else:
                self._names.require((*keys, name), _KINDS[key], name, spec)

    def _check_host(self, keys: Keys, name: str) -> None:
        # A command without `--host` cannot tell which ports `check` is given.
        if name not in self._hosts and self._flag_ports is not None:
            hint = did_you_mean(name, self._hosts) or f"declare a port under [ports.{name}]"
            self._file.complain(keys, f"there is no host `{name}`", hint)

    def _ports(self, tables: Any) -> dict[str, Port | None]:
        ports: dict[str, Port | None] = {}
        for name, table in self._file.table(("ports",), tables).items():
            try:
                ports[port_name(name)] = None
            except ValueError as error:
                self._file.complain(("ports", name), str(error))
            fields = self._fields(("ports", name), table, _PORT, required=("command",))
            specs = fields.get("specs", [self._spec.id])
            meant = [self._names.means_this_spec(("ports", name, "specs"), it) for it in specs]
            if "command" in fields and any(meant):
                timeout = fields.get("timeout", PORT_TIMEOUT_SEC)
                ports[name] = Port(name, fields["command"], self._folder, timeout)
        return ports

    def _known_failures(self, tables: Any) -> Iterator[KnownFailure]:
        """Those that can cover a run of this spec."""
        if not isinstance(tables, list):
            self._file.complain(("known_failures",), "begin each entry with [[known_failures]]")
            return
        for index, table in enumerate(tables):
            keys = ("known_failures", index)
            fields = self._fields(keys, table, _KNOWN_FAILURE, required=("host", "reason"))
            spec = fields.pop("spec", None)
            applies = spec is None or self._names.means_this_spec((*keys, "spec"), spec)
            for kind in ("policy", "preset", "scenario"):
                if kind in fields:
                    self._names.require((*keys, kind), kind, fields[kind], spec)
                    applies = applies and self._names.has(kind, fields[kind])
            self._check_known_failure(keys, fields)
            if applies and not self._file.problems:
                if "policy" in fields:
                    fields["policy"] = self._policy(fields["policy"])
                place = self._file.problem(keys, "")
                yield KnownFailure(file=str(place.file), line=place.line or 1, **fields)

    def _check_known_failure(self, keys: Keys, fields: Mapping[str, Any]) -> None:
        if fields.get("host") == "py":
            message = "a known failure cannot name `py`, the reference that hosts are held to"
            self._file.complain((*keys, "host"), message, "mend the spec or the scenario")
        elif "host" in fields:
            self._check_host((*keys, "host"), fields["host"])
        if "scenario" in fields and fields.keys() & {"seeds", "policy", "preset"}:
            message = "with `seeds`, `policy` or `preset`, an entry for a scenario covers nothing"
            self._file.complain((*keys, "scenario"), message, "write two entries")
