"""Finds the names in playspec.toml that match nothing in the project."""

from collections.abc import Iterator
from pathlib import Path

from playspec.conformance._project.paths import find_config, shortest
from playspec.conformance._project.survey import Outline, outline_of, outlines
from playspec.conformance._project.toml import Keys, TomlFile
from playspec.spec._shared import CheckedSpec, did_you_mean, git_root, suggest


class Names:
    """Reads other specs only for a name that the spec in hand does not have."""

    def __init__(self, file: TomlFile, spec: CheckedSpec) -> None:
        self.warnings: list[str] = []
        self._file = file
        self._folder = file.path.parent.resolve()
        self._own = outline_of(spec)
        self._seen = [self._own]
        self._unseen = outlines(git_root(self._folder) or self._folder)

    def means_this_spec(self, keys: Keys, name: str) -> bool:
        """Complains if the name means no spec at all."""
        if self._own.is_called(name, self._folder):
            return True
        if any(map(self._reads_this_file, self._specs(name))):
            return False
        if other := next(self._specs(name), None):
            where = shortest(other.file).as_posix()
            place = self._file.problem(keys, "")
            self.warnings.append(
                f"{place.file}:{place.line}: what is said of `{name}` has no effect: "
                f"{where} reads only the nearest playspec.toml at or above it"
            )
        else:
            sure = [each for each in self._seen if each.sure]
            ids = dict.fromkeys(it for each in sure for it in each.names["spec"])
            hint = did_you_mean(name, [*ids, *self._paths(sure)]) or suggest(name, ids)
            self._file.complain(keys, f"there is no spec `{name}` in this project", hint)
        return False

    def has(self, kind: str, name: str) -> bool:
        """Whether the spec in hand has it."""
        return name in self._own.names[kind]

    def require_here(self, keys: Keys, kind: str, name: str) -> None:
        if not self.has(kind, name):
            elsewhere = "what is for one spec only goes under [specs.ID]"
            hint = did_you_mean(name, self._own.names[kind]) or elsewhere
            self._file.complain(keys, f"{self._own.names['spec'][0]} has no {kind} `{name}`", hint)

    def require(self, keys: Keys, kind: str, name: str, spec: str | None) -> None:
        """Complains unless some spec has it, of those that are called `spec`."""
        # The parts of a broken spec are unread, and its own check says what is wrong with it.
        if any(name in it.names[kind] or (spec and not it.sure) for it in self._specs(spec)):
            return
        if specs := list(self._specs(spec)):
            known = dict.fromkeys(it for each in specs if each.sure for it in each.names[kind])
            owner = f"{spec} has no" if spec else "no spec in this project has a"
            self._file.complain(keys, f"{owner} {kind} `{name}`", suggest(name, known))

    def _specs(self, name: str | None) -> Iterator[Outline]:
        return (it for it in self._all() if name is None or it.is_called(name, self._folder))

    def _all(self) -> Iterator[Outline]:
        yield from list(self._seen)
        for outline in self._unseen:
            self._seen.append(outline)
            yield outline

    def _reads_this_file(self, spec: Outline) -> bool:
        config = find_config(spec.file)
        return config is not None and config.parent.resolve() == self._folder

    def _paths(self, specs: list[Outline]) -> Iterator[str]:
        for spec in specs:
            if spec.file.is_relative_to(self._folder):
                path: Path = spec.file.relative_to(self._folder)
                yield path.as_posix().removesuffix("/play_spec.json")
