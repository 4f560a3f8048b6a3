from playspec.cli import _options as shared


def command(
    spec: shared.SpecArgument,
    policy: shared.PoliciesOption = None,
    preset: shared.PresetsOption = None,
    settings: shared.SetOption = None,
    max_steps: shared.MaxStepsOption = None,
    as_json: shared.JsonOption = False,
) -> int:
    """Record what the game does today, beside the spec."""
    from playspec.cli._output import print_json, progress, say, warn
    from playspec.conformance._project.lock import write_lock
    from playspec.conformance._project.paths import load_checked

    overrides = shared.parse_settings(settings)
    game = load_checked(spec)
    with progress() as show:
        path, lock, changed = write_lock(
            game, max_steps, show, policies=policy, presets=preset, overrides=overrides
        )
    runs = sum(len(each.seeds) for each in lock.plays)
    faults = sum(each.faults for each in lock.plays)
    if faults:
        warn(f"warning: {faults:,} of the locked runs fault; `playspec check` shows where")
    if as_json:
        print_json({"file": path.as_posix(), "changed": changed, "runs": runs, "faulted": faults})
    else:
        say(f"{path.as_posix()}: {runs:,} runs, {'written' if changed else 'unchanged'}")
    return 0
