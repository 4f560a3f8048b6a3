"""What `mutate` found, for a terminal or a script."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from playspec.conformance._mutate import Mutation, Survivor
from playspec.conformance._render.diff import parting_text
from playspec.sim._shared import replay_text
from playspec.spec._shared import CheckedSpec, plural, printable


def score(mutation: Mutation) -> str:
    """Rounded down, so that 100% means every edit."""
    return f"{1000 * mutation.caught // mutation.mutants / 10:g}%" if mutation.mutants else "100%"


def mutation_json(spec: CheckedSpec, mutation: Mutation) -> dict[str, Any]:
    return {
        "mutants": mutation.mutants,
        "caught": mutation.caught,
        "survived": [_survivor_json(spec, each) for each in mutation.survived],
        "edits": mutation.edits,
        "warnings": mutation.warnings,
    }


def _survivor_json(spec: CheckedSpec, survivor: Survivor) -> dict[str, Any]:
    edit, run, replay = survivor.edit, survivor.witness, None
    if run:
        replay = json.loads(replay_text(spec, run.seed, run.overrides, run.actions))
        if edit.kind == "param":
            # Each version must play with its own value.
            del replay["params"][edit.subject]
    place, parting = spec.locate(edit.at), survivor.parting and asdict(survivor.parting)
    further = {"kind": edit.kind, "file": place.file, "line": place.line, "parting": parting}
    return {**edit.to_json(), "witness": replay, **further}


def mutation_text(spec: CheckedSpec, mutation: Mutation) -> str:
    told = [each for each in mutation.survived if each.witness]
    untold = [each for each in mutation.survived if not each.witness]
    lines = [
        *_group(spec, "Not noticed, and play changes:", told),
        *_group(spec, "Not noticed, and no run was found that plays differently:", untold),
    ]
    judges = " and ".join(
        ["the scenarios"] * bool(spec.scenarios) + ["the lock"] * bool(mutation.lock)
    )
    edits = plural(mutation.mutants, "edit")
    lines.append(f"{spec.id}: {mutation.caught:,} of {edits} caught ({score(mutation)})")
    lines[-1] += f" by {judges}" if judges else ", as it has no scenario and no lock"
    if mutation.survived:
        lines[-1] += (
            f"; {len(told):,} of the {len(mutation.survived):,} left are shown to change play"
        )
    if mutation.mutants < mutation.edits:
        lines.append(f"  not tried: {plural(mutation.edits - mutation.mutants, 'edit')}")
    return "\n".join(map(printable, lines))


def _group(spec: CheckedSpec, title: str, survivors: list[Survivor]) -> Iterator[str]:
    if not survivors:
        return
    yield title
    placed = [(spec.locate(each.edit.at), each) for each in survivors]
    for place, each in sorted(placed, key=lambda it: (it[0].file, it[0].line)):
        edit, run = each.edit, each.witness
        change = f"`{edit.before}` → `{edit.after}`" if edit.after else f"`{edit.before}` dropped"
        yield f"  {place.file}:{place.line}: {f'{edit.subject} ' if edit.subject else ''}{change}"
        if run and each.parting:
            yield f"    {parting_text(each.parting, run.overrides)}"
        elif run:
            yield f"    {run.label} can no longer start"
    yield ""
