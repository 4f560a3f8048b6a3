from playspec.cli import _options as shared
from playspec.cli._exact_options import MaxSecondsOption, MaxStatesOption, limits_of


def command(
    spec: shared.SpecArgument,
    preset: shared.PresetOption = None,
    settings: shared.SetOption = None,
    max_steps: shared.MaxStepsOption = None,
    max_states: MaxStatesOption = None,
    max_seconds: MaxSecondsOption = None,
    as_csv: shared.CsvOption = False,
    excel: shared.ExcelOption = False,
    as_json: shared.JsonOption = False,
) -> int:
    """Visit every reachable state, and find deadlocks, faults and dead rules."""
    from playspec.balance._shared import exploration_csv, exploration_lines, explore
    from playspec.cli._output import print_csv, print_json, say
    from playspec.spec._shared import load_file

    as_csv = as_csv or excel
    shared.at_most_one(csv=as_csv, json=as_json)
    game, params = shared.with_settings(load_file(spec), settings)
    found = explore(game, preset, params, limits_of(max_states, max_seconds), max_steps)
    if as_json:
        print_json(found.to_json())
    elif as_csv:
        print_csv(exploration_csv(found), excel)
    else:
        say("\n".join(exploration_lines(found)))
    return 1 if found.faults or found.deadlocks else 0
