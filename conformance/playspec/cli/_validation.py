"""What `validate` does, apart from its options, so that it can start without Typer."""

from collections.abc import Sequence

from playspec.cli._errors import BAD_INPUT, OK, show_problems
from playspec.cli._output import print_json, say, warn
from playspec.sim._program import check_bindings
from playspec.spec import Problem, SpecError
from playspec.spec._hints import plural
from playspec.spec._load import load_file


def validate(paths: Sequence[str], *, as_json: bool) -> int:
    errors: list[Problem] = []
    warnings: list[Problem] = []
    valid = []
    for path in paths:
        try:
            spec = load_file(path)
            warnings += spec.warnings
            check_bindings(spec)
            valid.append({"id": spec.id, "file": spec.path})
        except SpecError as error:
            errors += error.errors
    if as_json:
        found = {"errors": errors, "warnings": warnings}
        lists = {key: [each.to_json() for each in problems] for key, problems in found.items()}
        print_json({"ok": not errors, "specs": valid, **lists})
    else:
        show_problems(warnings, "warning")
        for each in valid:
            say(f"{each['file']}: ok")
        if errors:
            show_problems(errors)
            warn(f"\n{plural(len(errors), 'error')}")
    return BAD_INPUT if errors else OK
