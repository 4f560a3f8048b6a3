from dataclasses import replace
from typing import Annotated

import typer

from playspec.cli import _options as shared
from playspec.cli._port_options import TimeoutOption, parse_ports


def command(
    host: Annotated[
        list[str],
        typer.Option(metavar="NAME=COMMAND", help="A port. Give two; the first lists the actions."),
    ],
    game: Annotated[
        str | None, typer.Option(metavar="NAME", help="The id to send with `load`.")
    ] = None,
    seeds: shared.SeedsOption = None,
    settings: shared.SetOption = None,
    max_steps: shared.MaxStepsOption = None,
    timeout: TimeoutOption = None,
    as_json: shared.JsonOption = False,
) -> int:
    """Compare two ports of a game that has no spec yet."""
    from playspec.cli._output import console, print_json, progress, warn
    from playspec.conformance._shared import (
        DEFAULT_MAX_STEPS,
        DEFAULT_SEEDS,
        Pairing,
        Report,
        compare_ports,
        comparison_json,
        report_lines,
    )

    ports = [replace(it, timeout_sec=timeout or it.timeout_sec) for it in parse_ports(host)]
    if len(ports) != 2:
        raise typer.BadParameter(f"give two ports, not {len(ports)}", param_hint="--host")
    chosen = DEFAULT_SEEDS if seeds is None else shared.parse_seeds(seeds)
    steps = DEFAULT_MAX_STEPS if max_steps is None else max_steps
    pairing = Pairing(ports[0], ports[1], chosen, shared.parse_settings(settings), game, steps)
    with progress() as show:
        report = Report([compare_ports(pairing, lambda done: show("comparing", done, len(chosen)))])
    for warning in report.specs[0].warnings:
        warn(f"warning: {warning}")
    if as_json:
        print_json(comparison_json(report.specs[0]))
    else:
        terminal = console()
        for line in report_lines(report):
            terminal.print(line)
    return report.status
