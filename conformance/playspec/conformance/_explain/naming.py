"""Gives a port's findings their likely edit, once all of them are known."""

import contextlib
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from playspec._workers.errors import HostError
from playspec.conformance._check.plan import Plan
from playspec.conformance._edges import EdgeRun
from playspec.conformance._explain.fed import is_about_refusing
from playspec.conformance._explain.places import place_of
from playspec.conformance._findings import Divergence, LikelyEdit, Replay, SpecResult
from playspec.conformance._likely_edit import EditSearch
from playspec.conformance._ports import PortHost
from playspec.conformance._ports.outcome import disputed_action
from playspec.conformance._ports.reference import Reference
from playspec.conformance._quirks import is_convincing
from playspec.sim import GaveUp
from playspec.sim._shared import batch_seed
from playspec.spec._shared import CheckedSpec, Edit, code, plural, rewrite, spell

MAX_SHOWN = 3
_SCENARIOS_SEARCHED_FROM = 6
_OTHER_SEEDS = 12
# By the ability that is left out of the search.
_SIDES = {
    "legal": ", when it refuses or takes an action, though not when it lists the legal ones",
    "refuse": ", when it lists the legal actions, though not when it refuses or takes one",
}


def name_edits(
    plan: Plan, port: PortHost, result: SpecResult, edge_runs: Sequence[EdgeRun]
) -> None:
    """One edit has to explain them all. It then takes the place of a quirk that proved less."""
    spec = plan.spec
    found = {n: it for n, it in enumerate(result.divergences) if it.host == port.name}
    if found and all(it.likely_cause for it in found.values()) and is_convincing(spec, port):
        return
    if not all(it.repeats for it in found.values()):
        return
    failed = [
        (number, failure.scenario)
        for number, failure in enumerate(result.failures)
        if failure.scenario and failure.host == port.name
    ]
    with contextlib.suppress(HostError, GaveUp):
        search = EditSearch(plan, port, port.can - _right_side(spec, port, list(found.values())))
        concerned = [number for number, it in found.items() if search.concerns(it.run)]
        failed = [it for it in failed[:_SCENARIOS_SEARCHED_FROM] if search.concerns_scenario(it[1])]
        if not (concerned or failed):
            return
        fed = {line.at for number in concerned for line in found[number].fed}
        try:
            search.run(edge_runs, sorted(result.scenarios_run.get(port.name, ())), fed)
        except (HostError, GaveUp):
            raise
        except Exception as error:  # The findings are worth more than their explanation.
            bug = f"a bug in playspec stopped the search for {port.name}'s mistake: {error!r}"
            result.warnings.append(bug)
            return
        edits, note = [_likely(port, it, search) for it in search.fits[:MAX_SHOWN]], _note(search)
        for number in concerned:
            if edits or not found[number].likely_cause:
                named = replace(found[number], likely_edits=edits, edit_note=note)
                if not (edits or named.note) and 2 * len(search.diverging) > search.runs:
                    named = replace(named, note=_generator_note(spec, port, named))
                result.divergences[number] = replace(named, likely_cause=None)
        for number, _ in failed if not concerned else ():
            failure = result.failures[number]
            result.failures[number] = replace(failure, likely_edits=edits, edit_note=note)


def _right_side(spec: CheckedSpec, port: PortHost, found: Sequence[Divergence]) -> set[str]:
    """A port may write a guard twice, to list actions and to refuse them, and slip in just one."""
    if not (found and port.can.issuperset(_SIDES)):
        return set()
    fields, first = {it.field for it in found}, found[0]
    if all(is_about_refusing(spec, it.run, it.field, it.step) for it in found):
        return {"legal"}  # A wrong list would have shown a step sooner.
    if fields == {"legal"} and (action := disputed_action(first.expected, first.actual)):
        probe = Replay(first.seed, first.params, [*first.actions[: first.step], action])
        if (port.ask(probe, ()).end == "refused") == (action in first.actual):
            return {"refuse"}
    return set()


def _generator_note(spec: CheckedSpec, port: PortHost, found: Divergence) -> str | None:
    """A game that keeps its generator, and has not said so, differs at its first draws."""
    if port.own_generator:
        return None
    reference, replay = Reference(spec), found.run
    if not any(reference.outcome(replay, ["draws"]).lists.get("asked", ())):
        return None
    cure = 'put "generator": "own" in its hello'
    if "draws" not in port.can:
        if found.step and _shows_its_draws(reference, replay.cut(found.step - 1)):
            return None
        return f"this run draws: if the port has its own generator, {cure} and take the draws sent"
    if port.compare(reference.with_draws(replay)) is None:
        return f"it agrees on this run when it is handed the draws: if its generator stays, {cure}"
    return None


def _shows_its_draws(reference: Reference, replay: Replay) -> bool:
    """If so, a port that has got this run right is unlikely to have another generator."""
    trace = reference.outcome(replay).trace
    others = (replace(replay, seed=batch_seed(replay.seed, it)) for it in range(_OTHER_SEEDS))
    return all(reference.outcome(it).trace != trace for it in others)


def _likely(port: PortHost, edit: Edit, search: EditSearch) -> LikelyEdit:
    words = edit.words or f"plays as if {_supposed(edit)}"
    if edit.parts:
        words += f", and likewise at {_lines(search.spec, edit.parts[1:])}"
    words += "".join(_SIDES[it] for it in port.can - search.abilities)
    place, others = place_of(search.spec, edit.at), [it.to_json() for it in edit.parts[1:]]
    return LikelyEdit(edit.at, edit.before, edit.after, words, place, others)


def _lines(spec: CheckedSpec, edits: Sequence[Edit]) -> str:
    places = (place_of(spec, it.at) for it in edits)
    return ", ".join(f"{Path(it.file).name}:{it.line}" for it in places)


def _supposed(edit: Edit) -> str:
    if edit.subject:
        return f"`{edit.subject}` were {'always ' * (edit.kind == 'param')}{edit.after}"
    if not edit.after:
        return f"`{edit.before}` were left out"
    # A line may have the same name or number in several places.
    around = edit.site and edit.site.outer
    if edit.site and isinstance(around, code.Expr) and edit.before.isalnum():
        changed = rewrite(
            around, lambda it: edit.new if edit.site and it is edit.site.node else None
        )
        return f"`{spell(around)}` were `{spell(changed)}`"
    return f"`{edit.before}` were `{edit.after}`"


def _note(search: EditSearch) -> str:
    runs = plural(search.runs, "run")
    short = "; the search ran out of time before it had tried every edit" * search.is_cut_short
    if search.fits:
        short = "; some other edits were not tried" * search.is_cut_short
    if search.is_unproven:
        return f"none named: {runs} on the port say too little to confirm an edit{short}"
    if not search.fits:
        tried = plural(search.tried, "single edit")
        return f"none of the {tried} tried reproduces the port{short}{_closest(search)}"
    held = f"the port on all {runs} tried, {len(search.diverging):,} of which differ from the spec"
    if search.lost:
        held += f" ({search.lost:,} only up to a step that breaks a rule, where the port plays on)"
    if search.fits[1:]:
        return f"{len(search.fits):,} edits reproduce {held}, and no run told them apart{short}"
    return f"it reproduces {held}{short}"


def _closest(search: EditSearch) -> str:
    """It is known not to be the whole mistake, so it gets its score and no more."""
    if not (closest := search.closest):
        return ""
    edit = closest.edit
    change = f"`{edit.after}` for `{edit.before}`" if edit.after else f"dropping `{edit.before}`"
    missed, params = closest.missed, search.spec.params
    changed = [f"{k}={json.dumps(v)}" for k, v in missed.params.items() if v != params[k].value]
    run = f"seed {missed.seed}" + f" with {', '.join(changed)}" * bool(changed)
    return (
        f". The closest miss is {change} ({_lines(search.spec, edit.parts or [edit])}), "
        f"which reproduces {closest.right:,} of {closest.runs:,} runs, but fails on a run of {run}"
    )
