"""Holds the exports that playspec.toml lists to what `export` would write."""

from playspec.conformance._check.plan import Plan, spec_argument
from playspec.conformance._findings import Failure, SpecResult
from playspec.conformance._shell import command_line
from playspec.spec import SpecError


def check_exports(plan: Plan, result: SpecResult) -> None:
    command = command_line(["playspec", "export", spec_argument(plan.spec)])
    for export in plan.config.exports:
        file = export.output.as_posix()
        result.exports.append(file)
        try:
            if export.holds(export.text(plan.spec)):
                continue
        except SpecError as error:
            message = f"{file} cannot be exported: {error.errors[0].message}"
            result.failures.append(Failure("export", message))
            continue
        state = "is not what `export` would write" if export.output.exists() else "is missing"
        result.failures.append(Failure("export", f"{file} {state}: run `{command}` and commit it"))
