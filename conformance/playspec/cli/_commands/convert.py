from pathlib import Path
from typing import Annotated

import typer

from playspec.cli._options import JsonOption, SpecArgument
from playspec.cli._output import print_json, warn


def command(
    spec: SpecArgument,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write to.")
    ],
    as_json: JsonOption = False,
) -> int:
    """Write a copy of a spec with its code in .play files. It plays the same."""
    from playspec.conformance._shared import confined, load_checked, lock_path, runs_path
    from playspec.spec._shared import (
        convert,
        file_error,
        listed,
        read_bytes,
        spare_spec,
        unlinked,
        write_atomic,
    )

    game = load_checked(spec)
    conversion = convert(game)
    files = {
        output / path: content.encode() if isinstance(content, str) else content
        for path, content in conversion.files.items()
    }
    old, new = lock_path(game), output / "play_spec.lock.json"
    for source, copy in ((old, new), (runs_path(old), runs_path(new))):
        if source.is_file():
            files[copy] = read_bytes(confined(source))
    for file, data in files.items():
        spare_spec(unlinked(file), game.paths)
        if file.exists() and read_bytes(file) != data:
            raise file_error(file, "this file exists already", "name a new folder, or remove it")
    for file, data in files.items():
        write_atomic(file, data)
    if as_json:
        written = sorted(file.as_posix() for file in files)
        print_json(
            {"files": written, "kept": conversion.kept, "flattened": conversion.is_flattened}
        )
        return 0
    for file in sorted(files):
        warn(f"wrote {file.as_posix()}")
    if conversion.is_flattened:
        warn("note: the spec has a base or a file outside its folder, so the copy holds all of it")
    if conversion.kept:
        warn(f"note: left in JSON, to keep its exact form or its order: {listed(conversion.kept)}")
    return 0
