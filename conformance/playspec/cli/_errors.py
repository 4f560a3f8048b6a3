"""The one place where an error becomes a message, its JSON and an exit status."""

import os
import sys
from collections.abc import Sequence

from playspec._workers.errors import HostError
from playspec.cli._output import print_json, warn
from playspec.spec import Problem, SpecError

OK, GAME_AT_FAULT, BAD_INPUT, HOST_FAILED = range(4)


def report_error(error: Exception, *, as_json: bool) -> int:
    """Shows the error and gives its exit status. Raises again what is a bug of ours."""
    if isinstance(error, MemoryError):
        error.__traceback__ = error.__context__ = None  # Their frames hold what filled it.
    status, problems = _classify(error)
    if as_json:
        print_json({"ok": False, "errors": [problem.to_json() for problem in problems]})
    else:
        show_problems(problems)
    if isinstance(error, HostError):
        for line in error.details():
            warn(f"  {line}")
    return status


def show_problems(problems: Sequence[Problem], severity: str = "error") -> None:
    if problems:
        warn("\n\n".join(problem.render(severity) for problem in problems))


def _classify(error: Exception) -> tuple[int, list[Problem]]:
    if isinstance(error, SpecError):
        return BAD_INPUT, error.errors
    if isinstance(error, HostError):
        return HOST_FAILED, [Problem(str(error))]
    if isinstance(error, MemoryError):
        cure = "a large spec can need 100 times its size; allow more, or use fewer --jobs"
        return BAD_INPUT, [Problem("there is not enough memory", hint=cure)]
    if isinstance(error, OSError):
        file = None if error.filename is None else os.fsdecode(error.filename)
        return BAD_INPUT, [Problem(error.strerror or str(error), file=file)]
    if "typer" in sys.modules and isinstance(error, sys.modules["typer"].TyperException):
        context = getattr(error, "ctx", None)
        hint = f"see `{context.command_path} --help`" if context else None
        message = error.format_message().replace(": Value error, ", ": ", 1)
        return BAD_INPUT, [Problem(message, hint=hint)]
    return _classify_run_error(error)


def _classify_run_error(error: Exception) -> tuple[int, list[Problem]]:
    from playspec.sim import Fault, GaveUp, IllegalAction, SaveError

    if isinstance(error, SaveError):
        return BAD_INPUT, [Problem(str(error))]
    if isinstance(error, Fault | GaveUp):
        return GAME_AT_FAULT, [Problem(str(error), at=error.at)]
    if isinstance(error, IllegalAction):
        return GAME_AT_FAULT, [Problem(str(error))]
    raise error
