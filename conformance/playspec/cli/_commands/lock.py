from playspec.cli import _options as shared


def command(
    spec: shared.SpecArgument,
    policy: shared.PoliciesOption = None,
    seats: shared.SeatsOption = None,
    preset: shared.PresetsOption = None,
    settings: shared.SetOption = None,
    max_steps: shared.MaxStepsOption = None,
    as_json: shared.JsonOption = False,
) -> int:
    """Record what the game does today, beside the spec."""
    from playspec.cli._output import print_json, progress, say, warn
    from playspec.conformance._shared import (
        LockOptions,
        load_checked,
        read_config,
        runs_path,
        weaknesses,
        write_lock,
    )
    from playspec.spec._shared import plural

    policy = shared.all_who_play(policy, seats)
    options = LockOptions(max_steps, policy, preset, shared.parse_params(settings))
    game = load_checked(spec)
    with progress() as show:
        path, lock, changed, warnings = write_lock(game, options, show)
    runs = sum(len(each.seeds) for each in lock.plays)
    faults = sum(each.faults for each in lock.plays)
    if faults:
        warnings.append(f"{faults:,} of the locked runs fault; `playspec check` shows where")
    warnings += weaknesses(game, lock, [*lock.plays], read_config(game))
    for warning in warnings:
        warn(f"warning: {warning}")
    if as_json:
        files = {"file": path.as_posix(), "runs_file": runs_path(path).as_posix()}
        counts = {"runs": runs, "edge_runs": len(lock.edge_runs), "faulted": faults}
        print_json(files | {"changed": changed} | counts | {"warnings": warnings})
    else:
        held = f"{runs:,} runs, {plural(len(lock.edge_runs), 'edge run')}"
        files_text = f"{path.as_posix()} and {runs_path(path).name}"
        say(f"{files_text}: {held}, {'written' if changed else 'unchanged'}")
    return 0
