from typing import TYPE_CHECKING, Annotated

import typer

from playspec.cli import _options as shared
from playspec.cli._exact_options import MaxSecondsOption, MaxStatesOption, limits_of

if TYPE_CHECKING:
    from playspec.balance._shared import Question, TooLarge
    from playspec.spec._shared import CheckedSpec


def command(
    spec: shared.SpecArgument,
    maximize: Annotated[
        str | None, typer.Option(metavar="METRIC", help="Play for the most of this metric.")
    ] = None,
    minimize: Annotated[
        str | None, typer.Option(metavar="METRIC", help="Play for the least of this metric.")
    ] = None,
    optimal: Annotated[
        bool, typer.Option("--optimal", help="Have two seats each play their best.")
    ] = False,
    start: Annotated[
        str | None, typer.Option("--from", metavar="SCENARIO", help="Start where this ends.")
    ] = None,
    target: Annotated[
        str | None, typer.Option(metavar="ID", help="Solve the runs that this target measures.")
    ] = None,
    moves: Annotated[
        bool, typer.Option("--moves", help="List the best move of every state.")
    ] = False,
    policy: shared.PolicyOption = None,
    seats: shared.SeatsOption = None,
    preset: shared.PresetOption = None,
    settings: shared.SetOption = None,
    max_steps: shared.MaxStepsOption = None,
    max_states: MaxStatesOption = None,
    max_seconds: MaxSecondsOption = None,
    as_csv: shared.CsvOption = False,
    excel: shared.ExcelOption = False,
    as_json: shared.JsonOption = False,
) -> int:
    """Give each metric's exact odds, under a policy or under optimal play."""
    from playspec.balance._shared import (
        MOVES_IN_JSON,
        Question,
        TooLarge,
        cautions,
        solution_csv,
        solution_lines,
        solve,
        within_target,
    )
    from playspec.cli._output import print_csv, print_json, say, warn
    from playspec.sim._shared import find_target, players_of
    from playspec.spec._shared import load_file

    as_csv = as_csv or excel
    shared.at_most_one(
        maximize=maximize, minimize=minimize, optimal=optimal, policy=policy, seats=seats
    )
    shared.at_most_one(csv=as_csv, json=as_json)
    game, params = shared.with_settings(load_file(spec), settings)
    chosen = shared.who_plays(policy, seats)
    players = players_of(chosen) if chosen else None
    question = Question(
        players, preset, params, maximize, minimize, start, max_steps=max_steps, optimal=optimal
    )
    if target is not None:
        question = within_target(find_target(game, target), question)
    if moves and not question.is_best_play:
        raise typer.TyperException("--moves needs --maximize, --minimize or --optimal")
    try:
        solution = solve(game, question, limits_of(max_states, max_seconds))
    except TooLarge as error:
        refusal = error.with_traceback(None)  # Its frames hold all the states.
        return _refuse(game, question, refusal, as_json, as_csv)
    if as_json:
        print_json(solution.to_json(None if moves else MOVES_IN_JSON))
    elif as_csv:
        print_csv(solution_csv(solution, moves), excel)
        for line in cautions(solution):
            warn(line)
    else:
        for line in solution_lines(solution, moves):
            say(line)
    return 0 if all(map(solution.is_remote, solution.faults)) else 1


def _refuse(
    game: "CheckedSpec", question: "Question", error: "TooLarge", as_json: bool, as_csv: bool
) -> int:
    from playspec.balance._shared import estimate, estimate_text
    from playspec.cli._balancing import open_sampler
    from playspec.cli._errors import BAD_INPUT, show_problems
    from playspec.cli._output import print_json, say, warn
    from playspec.spec import Problem

    hint = f"use `playspec simulate`, solve a part with --from, or raise {error.flag}"
    problem = Problem(f"too large to solve exactly: {error.reason}", file=game.path, hint=hint)
    if not as_json:
        show_problems([problem])
    with open_sampler("py", 1, None) as sampler:
        found = estimate(sampler, game, question)
    if as_json:
        print_json({"ok": False, "errors": [problem.to_json()], "estimate": found})
    else:
        (warn if as_csv else say)(estimate_text(found, question.is_best_play))
    return BAD_INPUT
