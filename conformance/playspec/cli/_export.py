"""Gets a game's module from the host that compiles to its language."""

from pathlib import Path

from playspec._workers.node import NodeKernel
from playspec.sim._export import export_python
from playspec.sim._program import check_bindings
from playspec.spec._files import file_error, spare_spec, write_atomic
from playspec.spec._load import load_file
from playspec.spec._model.spec import CheckedSpec


def export(path: Path, language: str, output: Path) -> None:
    spec = load_file(path)
    if output.suffix.lower() == ".json":
        suffix = ".py" if language == "python" else ".ts"
        raise file_error(output, "a module would overwrite JSON", f"name a {suffix} file")
    spare_spec(output, spec.paths)
    write_atomic(output, export_python(spec) if language == "python" else _typescript(spec))


def _typescript(spec: CheckedSpec) -> str:
    check_bindings(spec)
    with NodeKernel() as kernel:
        return kernel.compile(spec, "typescript")
