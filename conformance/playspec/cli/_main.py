"""Finds the command, runs it, and turns whatever happens into an exit status."""

import contextlib
import gc
import importlib
import io
import os
import pkgutil
import signal
import sys
from collections import Counter
from collections.abc import Sequence
from typing import Any, NoReturn

from playspec._workers.garbage import collect_rarely
from playspec.cli import _commands
from playspec.cli._errors import BAD_INPUT, report_error
from playspec.cli._output import warn

INTERRUPTED = 130
BROKEN_PIPE = 141
_HELP_FLAGS = ["-h", "--help"]


def main() -> NoReturn:
    # The same bytes whatever the locale or the platform.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    # Unwinding, unlike dying at once, stops the hosts.
    for stop in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(stop) == signal.SIG_DFL:
            signal.signal(stop, lambda number, _: sys.exit(128 + number))
    collect_rarely()
    try:
        status = run(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = BROKEN_PIPE
    if status == INTERRUPTED:
        with contextlib.suppress(OSError):
            print("Interrupted.", file=sys.stderr)
    gc.freeze()  # Spares the collections at exit, a tenth of a quick command.
    sys.exit(status)


def run(arguments: Sequence[str]) -> int:
    """Runs one command line, and gives its exit status."""
    try:
        return _dispatch(list(arguments))
    except BrokenPipeError:
        raise
    except Exception as error:
        return report_error(error, as_json="--json" in arguments)


def _dispatch(arguments: list[str]) -> int:
    name, rest = (arguments[0], arguments[1:]) if arguments else ("", [])
    paths = [argument for argument in rest if argument != "--json"]
    plain = len(rest) - len(paths) < 2 and not any(path.startswith("-") for path in paths)
    if name == "validate" and paths and plain:
        # Editors and hooks run this on every save, and Typer takes longer to import than it does.
        from playspec.cli._validation import validate

        return validate(paths, as_json=len(paths) < len(rest))
    return _dispatch_with_typer(name, _tables_apart(arguments) if name == "sweep" else arguments)


def _tables_apart(arguments: list[str]) -> list[str]:
    """Typer has no option whose value may be left out, so `--sensitivity=Card` is taken apart."""
    flag = "--sensitivity"
    if not (joined := [it for it in arguments if it.startswith(f"{flag}=")]):
        return arguments
    name, *others = (it for it in arguments if it != flag and it not in joined)
    return [name, flag, *others, *filter(None, (it.partition("=")[2] for it in joined))]


def _dispatch_with_typer(name: str, arguments: list[str]) -> int:
    import typer

    def options(
        version: bool = typer.Option(
            False, "--version", is_eager=True, callback=_print_version, help="Print the version."
        ),
    ) -> None:
        """One game spec, three hosts, the same bytes."""

    app = typer.Typer(
        callback=options,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": _HELP_FLAGS},
    )
    names = [module.name for module in pkgutil.iter_modules(_commands.__path__)]
    for each in [name] if name in names else names:
        app.command(each)(importlib.import_module(f"{_commands.__name__}.{each}").command)
    command = typer.main.get_command(app)
    for one in (command, *command.commands.values()):  # type: ignore[attr-defined]
        _unlabel_flags(one)
    # Typer's own main loop would turn a broken pipe into status 1, which blames the game.
    try:
        with command.make_context("playspec", arguments[:] or ["--help"]) as context:
            if name in names:
                _check_repeats(command.commands[name], context, arguments[1:])  # type: ignore[attr-defined]
            return int(command.invoke(context))
    except typer.Exit as stop:
        return stop.exit_code if arguments else BAD_INPUT


def _unlabel_flags(command: Any) -> None:
    """Typer's help puts <bool> after a flag, as if it took a value."""
    context = command.context_class(command, help_option_names=_HELP_FLAGS)
    for option in command.get_params(context):
        if getattr(option, "is_flag", False):
            option.metavar = ""


def _check_repeats(command: Any, parent: Any, arguments: list[str]) -> None:
    """Typer keeps the last value of a single option, and drops the others without a word."""
    import typer

    try:
        context = command.context_class(command, parent)
        *_, given = command.make_parser(context).parse_args(arguments)
    except typer.TyperException:
        return  # The command itself says what is wrong, with its own help.
    for option, times in Counter(given).items():
        if times > 1 and not option.multiple:
            flag = max(option.opts, key=len)
            if flag == "--replay":
                raise typer.TyperException("--replay takes one file: run the command once for each")
            warn(f"warning: {flag} is given {times} times, and only the last counts")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        import typer

        print("playspec", version("playspec"))
        raise typer.Exit
