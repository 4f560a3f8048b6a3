"""Holds a spec to its targets: a miss warns, and a hard target's miss fails."""

from playspec._workers.jobs import Jobs
from playspec.conformance._check.plan import Plan, spec_argument
from playspec.conformance._explain.places import place_of
from playspec.conformance._findings import Failure, Progress, SpecResult
from playspec.conformance._shell import command_line
from playspec.sim import GaveUp
from playspec.spec import SpecError


def check_targets(plan: Plan, jobs: Jobs, progress: Progress, result: SpecResult) -> None:
    """Each target has its own policy and preset, so of the flags only `--set` bears on them."""
    from playspec.balance._shared import Sampler, Trial, fails, judge_targets, wording

    spec, overrides = plan.spec, plan.options.overrides
    command = ["playspec", "simulate", spec_argument(spec)]
    command += [f"--set={name}={wording.literal(value)}" for name, value in overrides.items()]
    sampler = Sampler(jobs, progress=progress, warn=result.warnings.append)
    try:
        result.targets = judge_targets(spec, sampler, Trial(spec.seed, overrides))
    except (GaveUp, SpecError) as error:
        cause = error.errors[0] if isinstance(error, SpecError) else error
        text = "; ".join(
            filter(None, [getattr(cause, "message", str(error)), getattr(cause, "hint", "")])
        )
        place = place_of(spec, cause.at) if cause.at else None
        message = f"the targets cannot be measured: {text}"
        failure = Failure(
            "target", message, at=cause.at, place=place, reproduce=command_line(command)
        )
        result.failures.append(failure)
        return
    known = {problem.at for problem in spec.warnings}
    doubted = (it for verdict in result.targets for it in verdict["warnings"])
    fresh = [it for it in doubted if it["kind"] != "uneven_draw" or it["at"] not in known]
    result.warnings += wording.doubts({"warnings": fresh})
    faults = {failure.at for failure in result.failures if failure.kind == "fault"}
    for target, verdict in zip(spec.targets, result.targets, strict=True):
        context = {key: verdict[key] for key in ("policy", "preset", "params")}
        context |= {
            "target": target.id,
            "reproduce": command_line([*command, "--target", target.id]),
        }
        sentence = wording.verdict_sentence(verdict)
        if fails(verdict):
            place = place_of(spec, target.at)
            result.failures.append(
                Failure("target", sentence, at=target.at, place=place, **context)
            )
        elif (
            (verdict["status"] != "met" and not wording.is_known_miss(verdict))
            or (verdict["status"] == "met" and verdict["known_miss"])
            or verdict["unfinished"]
            or (verdict["exact"] and verdict["note"])
        ):
            result.warnings.append(sentence)
        for fault in verdict["faults"]:
            if fault["at"] not in faults:
                faults.add(fault["at"])
                message = f"{fault['fault']} at {fault['at']}, while measuring target {target.id}"
                facts = {key: fault[key] for key in ("fault", "at", "seed", "step", "runs")}
                place = place_of(spec, fault["at"])
                result.failures.append(Failure("fault", message, place=place, **facts, **context))
