"""The ways in which `run` prints runs, each as they come, so that memory stays flat."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from playspec._workers.errors import HostError
from playspec.cli._errors import GAME_AT_FAULT, HOST_FAILED, OK
from playspec.cli._output import JSON_FORMAT, print_csv, warn
from playspec.conformance._shared import Params, Played, questions_text, step_lines, steps_of
from playspec.sim._shared import Run, action_text, canonical, fault_of
from playspec.spec import Problem
from playspec.spec._shared import CheckedSpec, printable

_MAX_NOTES = 20


def _heads(names: Sequence[str], before: Sequence[str], after: Sequence[str]) -> list[object]:
    """The spec's own names win, where they meet those of the columns around them."""
    first, last = ([f"run.{it}" if it in names else it for it in side] for side in (before, after))
    return [*first, *names, *last]


class RunPrinter:
    def __init__(
        self, spec: CheckedSpec, params: Params, runs: Iterable[Played], *, traced: bool
    ) -> None:
        self._spec = spec
        self._params = params
        self._runs = self._noted(runs)
        self._traced = traced
        self._ends: Counter[str] = Counter()

    @property
    def status(self) -> int:
        if self._ends["host_error"]:
            return HOST_FAILED
        return GAME_AT_FAULT if self._ends["fault"] or self._ends["gave_up"] else OK

    def print_lines(self) -> None:
        for played in self._runs:
            if self._traced:
                for step in steps_of(self._spec, self._params, played):
                    print("\n".join(map(printable, step_lines(self._spec, step))))
            if played.run["digest"] is not None:
                print(played.run["digest"])

    def print_json(self) -> None:
        separator = f'{{"format": {JSON_FORMAT}, "spec": {json.dumps(self._spec.id)}, "runs": [\n'
        try:
            for played in self._runs:
                run = played.run
                data: dict[str, object] = {"seed": played.seed, "end": run["end"]}
                data["steps"] = run["steps"]
                data["digest"] = json.loads(run["digest"] or "null")
                if self._traced:
                    steps = steps_of(self._spec, self._params, played)
                    data["trace"] = [s | {"digest": json.loads(s["digest"])} for s in steps]
                print(separator + json.dumps(data, ensure_ascii=False), end="")
                separator = ",\n"
        except HostError as error:
            if separator != ",\n":
                raise
            # The runs so far are out, so the error joins their object.
            print(f'\n], "errors": {json.dumps([Problem(str(error)).to_json()])}}}')
            self._ends["host_error"] += 1
        else:
            print("\n]}")

    def print_csv(self, excel: bool) -> None:
        print_csv(self._step_rows() if self._traced else self._csv_rows(), excel)

    def _step_rows(self) -> Iterator[list[object]]:
        """The state after each step. A step that faults leaves none."""
        names = list(self._spec.variables)
        turns = ["winners"] * bool(self._spec.players) + ["questions"] * self._spec.has_questions
        yield _heads(names, ("seed", "step", "action"), ("over", "won", *turns, "events", "fault"))
        for played in self._runs:
            texts = (action_text(self._spec, action) for action in played.actions)
            steps = enumerate(
                chain(["restored" if played.first_step else "setup"], texts), played.first_step
            )
            for frame, (step, action) in zip(played.frames, steps, strict=False):
                full = frame["full"]
                events = (f"{it[0]}({', '.join(map(canonical, it[1:]))})" for it in frame["events"])
                shown = full | {"questions": questions_text(self._spec, full.get("questions", ()))}
                rest = [*map(shown.get, ("over", "won", *turns)), "; ".join(events), None]
                yield [played.seed, step, action, *map(full["state"].get, names), *rest]
            if played.run["end"] == "fault":
                fault = json.loads(played.run["digest"] or "{}")
                step, action = next(steps, (fault["step"], ""))
                blanks = [None] * (len(names) + len(turns) + 3)
                yield [played.seed, step, action, *blanks, fault["fault"]]

    def _csv_rows(self) -> Iterator[list[object]]:
        names = list(self._spec.digest)
        yield _heads(names, ("seed",), ("end", "steps", "fault", "at"))
        for played in self._runs:
            run = played.run
            digest = json.loads(run["digest"] or "{}")
            values, fault = ({}, digest) if run["end"] == "fault" else (digest, run)
            ending = [run["end"], run["steps"], fault.get("fault"), fault.get("at")]
            yield [played.seed, *map(values.get, names), *ending]

    def _noted(self, runs: Iterable[Played]) -> Iterator[Played]:
        for played in runs:
            yield played
            run = played.run
            if run["end"] != "over":
                self._ends[run["end"]] += 1
                if self._ends[run["end"]] <= _MAX_NOTES:
                    warn(f"seed {played.seed}: {self._ending(run)}")
        for end, number in self._ends.items():
            if number > _MAX_NOTES:
                warn(f"{end.replace('_', ' ')}: {number:,} runs in all")

    def _ending(self, run: Run) -> str:
        if run["end"] == "unfinished":
            return f"unfinished after {run['steps']:,} steps"
        what, at = "the host gave up (too much time or memory)", run.get("at", "")
        if run["end"] == "fault":
            fault = fault_of(run)
            what, at = f"{fault['fault']} fault", fault["at"]
        place = self._spec.locate(at)
        line = f"{place.file}:{place.line}  {place.text.strip()}"
        return printable(f"{what} in step {run['steps']} at {at} ({line})")
