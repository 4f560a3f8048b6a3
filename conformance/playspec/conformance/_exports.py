"""What `export` can write, and the files that hold it."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from playspec._codegen import csharp, lua
from playspec._workers.node import NodeKernel
from playspec.sim._shared import export_python
from playspec.spec import SpecError
from playspec.spec._shared import CheckedSpec, file_error, read_text, spare_spec, write_atomic


class Target(NamedTuple):
    """`write` takes a spec whose params bind, and any of the `options` by name."""

    suffix: str
    write: Callable[..., str]
    options: tuple[str, ...] = ()


def _typescript(spec: CheckedSpec) -> str:
    with NodeKernel() as kernel:
        return kernel.compile(spec, "typescript")


def _flattened(spec: CheckedSpec) -> str:
    return json.dumps(spec.flattened, ensure_ascii=False, indent=2) + "\n"


TARGETS = {
    "python": Target(".py", export_python),
    "typescript": Target(".ts", _typescript),
    "csharp": Target(".cs", csharp.write_file, ("namespace",)),
    "lua": Target(".lua", lua.write_module),
    "json": Target(".json", _flattened),
}


@dataclass(frozen=True)
class Export:
    to: str
    output: Path
    options: Mapping[str, str] = field(default_factory=dict)

    def text(self, spec: CheckedSpec) -> str:
        return TARGETS[self.to].write(spec, **self.options)

    def holds(self, text: str) -> bool:
        """Whether the file has this text, whatever git or an editor did to its line ends."""
        if not self.output.is_file():
            return False
        try:
            found = read_text(self.output, limit=8 * len(text))
        except SpecError:
            return False
        return found.replace("\r\n", "\n") == text.replace("\r\n", "\n")

    def write(self, spec: CheckedSpec) -> bool:
        """Gives whether the file has changed. Engines import a file again once it is touched."""
        if self.to != "json" and self.output.suffix.lower() == ".json":
            hint = f"name a {TARGETS[self.to].suffix} file"
            raise file_error(self.output, "a module would overwrite JSON", hint)
        spare_spec(self.output, spec.paths)
        text = self.text(spec)
        if is_stale := not self.holds(text):
            write_atomic(self.output, text)
        return is_stale
