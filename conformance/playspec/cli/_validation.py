"""What `validate` does, apart from its options, so that it can start without Typer."""

from collections.abc import Sequence
from pathlib import Path

from playspec.cli._errors import BAD_INPUT, OK, show_problems
from playspec.cli._output import print_json, say, warn
from playspec.sim._shared import check_bindings
from playspec.spec import Problem, SpecError
from playspec.spec._shared import PART_SUFFIXES, load_file, plural


def validate(paths: Sequence[str], *, as_json: bool, skip_unused: bool = False) -> int:
    errors: list[Problem] = []
    warnings: list[Problem] = []
    valid = []
    specs: list[str] = []
    for path in paths:
        if not (path.lower().endswith(PART_SUFFIXES) and Path(path).is_file()):
            specs.append(path)
            continue
        from playspec.conformance._shared import specs_reading

        readers = [file.as_posix() for file in specs_reading(Path(path))]
        specs += [file for file in readers if file not in specs and file not in paths]
        if not readers and not skip_unused:
            hint = 'name a .play file in the "include" of a spec, or a sheet in a table\'s "rows"'
            errors.append(Problem("no spec in this project reads this file", path, hint=hint))
    for path in specs:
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
