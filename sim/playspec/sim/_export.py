"""A game as one Python module: its rules, then as much of the runtime as they need."""

import ast
import inspect
import json
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from playspec._codegen import Options
from playspec._codegen.python import write_module
from playspec.sim._export_types import TYPING, public_names, typed_source
from playspec.sim._namespace import MODULES, runtime_names
from playspec.sim._program import check_bindings
from playspec.spec._shared import CheckedSpec

_HEADER = '''\
"""{id}, exported by playspec. To change the game, change its spec and export it again.

    game = Game(seed=7)
    game.act(game.legal()[0])

`TypedGame` is the same game, with each name checked by a type checker.

Run as a program, it speaks the port protocol, so `playspec check --host` can test it.
It needs Python 3.11 and nothing else.

The rules come first, in `build`. There a row is its position in its table, a map is a list with an
item for each row, and `next(pulse)` lets the game give up on a step that would never end. A fault
finds its place in the spec by its line number in `build`, so leave that function as it is.
"""

# fmt: off
# ruff: noqa
# A spec may compare values that can never be equal, and TypedGame takes less than Game does.
# mypy: disable-error-code="comparison-overlap, override"
'''

_GAME = '''\
class Game(BaseGame):
    """One run, just after its setup.

    Raises ValueError for a bad seed, param or preset, and Fault if setup faults.
    """

    def __init__(
        self,
        seed: int | None = None,
        params: Mapping[str, int | bool] | None = None,
        preset: str | None = None,
    ) -> None:
        self._start(CompiledMachine(BLUEPRINT, all_params(BLUEPRINT, params, preset)), seed)

    @classmethod
    def restore(cls, save: str | bytes | Mapping[str, Any]) -> Self:
        """Goes on from a save, lifted to this version. Raises SaveError."""
        return cls._resume(read_save(BLUEPRINT, save, lambda it: CompiledMachine(BLUEPRINT, it)))\
'''

_PUBLIC = ["Event", "Fault", "Game", "GaveUp", "IllegalAction", "Question", "SaveError"]
_END = """\
__all__ = {names}

if __name__ == "__main__":
    Port(BLUEPRINT).serve()
"""


class _Definition(NamedTuple):
    name: str
    source: str


def export_python(spec: CheckedSpec) -> str:
    """The module's source. Raises SpecError if the default params or a preset cannot be bound."""
    check_bindings(spec)
    names, typed = public_names(spec), typed_source(spec)
    module = write_module(spec, Options(readable=True), {*runtime_names(), *names, *TYPING})
    imports: list[ast.Import | ast.ImportFrom] = [
        ast.ImportFrom("typing", [ast.alias(name) for name in TYPING], 0)
    ]
    definitions = [it for each in MODULES for it in _definitions(inspect.getsource(each), imports)]
    words = _words("\n".join([module.build, module.description, _GAME, typed, _END]))
    runtime = _needed(definitions, words)
    parts = [
        _HEADER.format(id=spec.id) + "\n" + "\n".join(_import_lines(imports, words)),
        module.build,
        "# The runtime, which is the same for every game.",
        *runtime,
        "# This game's tables, records and settings.",
        module.description.strip(),
        _GAME,
        typed,
        _END.format(names=json.dumps(sorted([*_PUBLIC, *names]))),
    ]
    return "\n\n\n".join(parts)


def _words(source: str) -> set[str]:
    return set(re.findall(r"\w+", source))


def _definitions(source: str, imports: list[ast.Import | ast.ImportFrom]) -> Iterator[_Definition]:
    """A module's top-level definitions. Its imports are added to `imports`."""
    lines = source.split("\n")
    for node in ast.parse(source).body:
        start = node.lineno
        match node:
            case ast.Import() | ast.ImportFrom():
                imports.append(node)
                continue
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                start = min([start, *(it.lineno for it in node.decorator_list)])
            case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
                pass
            case _:
                continue
        yield _Definition(name, "\n".join(lines[start - 1 : node.end_lineno]))


def _needed(definitions: list[_Definition], words: set[str]) -> list[str]:
    """The definitions that `words` name, however indirectly. Their own words are added."""
    left = {definition.name: definition for definition in definitions}
    while named := words.intersection(left):
        for name in named:
            words |= _words(left.pop(name).source)
    return [definition.source for definition in definitions if definition.name not in left]


def _import_lines(imports: Iterable[ast.Import | ast.ImportFrom], words: set[str]) -> Iterator[str]:
    names: dict[str, set[str]] = {}
    for node in imports:
        origin = (node.module or "") if isinstance(node, ast.ImportFrom) else ""
        if not origin.startswith("playspec"):
            names.setdefault(origin, set()).update(words & {it.name for it in node.names})
    yield from (f"import {name}" for name in sorted(names.pop("")))
    for origin, used in sorted(names.items()):
        if used:
            yield f"from {origin} import {', '.join(sorted(used))}"
