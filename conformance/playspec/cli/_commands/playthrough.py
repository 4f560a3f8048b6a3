from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from playspec.cli import _options as options
from playspec.cli._output import print_json, say

if TYPE_CHECKING:
    from playspec.web._shared import Outcome


def command(
    spec: options.SpecArgument,
    seeds: options.SeedsOption = None,
    policy: options.PolicyOption = None,
    seats: options.PageSeatsOption = None,
    preset: options.PresetOption = None,
    settings: options.SetOption = None,
    max_steps: options.MaxStepsOption = None,
    viewport: Annotated[
        Literal["phone", "laptop", "wide"] | None, typer.Option(help="Only this one.")
    ] = None,
    report: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where screenshots and traces go.")
    ] = None,
    as_json: options.JsonOption = False,
) -> int:
    """Play the page by real clicks, comparing it with the reference after each."""
    from dataclasses import asdict

    from playspec.cli._seats import page_seats
    from playspec.conformance._shared import make_case
    from playspec.spec._shared import load_file
    from playspec.web._shared import DEFAULT_MAX_STEPS, VIEWPORTS, Browser, Plan, play_through

    game, params = options.with_settings(load_file(spec), settings)
    steps = DEFAULT_MAX_STEPS if max_steps is None else max_steps
    case = make_case(game, policy, preset, params, steps)
    bots = page_seats(game, seats, preset, params)
    plans = (
        Plan(seed, name, case.policy, case.overrides, case.preset, case.max_steps, bots)
        for seed in ([game.seed] if seeds is None else options.parse_seeds(seeds))
        for name in ([viewport] if viewport else VIEWPORTS)
    )
    outcomes = []
    with Browser() as browser:
        for outcome in play_through(browser, game, plans, report):
            outcomes.append(outcome)
            if not as_json:
                say(_describe(outcome))
    ok = all(outcome.ok for outcome in outcomes)
    if as_json:
        print_json({"ok": ok, "id": game.id, "runs": [asdict(outcome) for outcome in outcomes]})
    return 0 if ok else 1


def _describe(outcome: "Outcome") -> str:
    head = f"{'ok  ' if outcome.ok else 'FAIL'} seed {outcome.seed}, {outcome.viewport}:"
    if problem := outcome.problem:
        files = "".join(f"\n     see {file}" for file in problem.files)
        return f"{head} {problem.kind} at step {problem.step}: {problem.message}{files}"
    if outcome.fault:
        return f"{head} the game broke off: {outcome.fault}"
    return (
        f"{head} {outcome.end} at step {outcome.steps} (clicks {outcome.clicks}, "
        f"double {outcome.double_clicks}, reloads {outcome.reloads})"
    )
