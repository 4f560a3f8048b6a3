"""A step, legal actions, policies and the digest."""

import json
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from playspec.sim._interpreter import builtins
from playspec.sim._interpreter.code import allows, execute, guard_holds, read
from playspec.sim._interpreter.primitives import Primitives, Value, copy
from playspec.sim._interpreter.run import Locals, Run
from playspec.sim._runtime.canonical import Action, Json, canonical
from playspec.sim._runtime.errors import GaveUp
from playspec.spec._limits import deep_recursion
from playspec.spec._model import code as c
from playspec.spec._model import sections as s
from playspec.spec._model.spec import CheckedSpec

_Args = ParamSpec("_Args")
_Result = TypeVar("_Result")


def _deep(
    method: Callable[Concatenate["Interpreter", _Args], _Result],
) -> Callable[Concatenate["Interpreter", _Args], _Result]:
    """Makes room on the stack, and gives up on a spec that needs still more."""

    @wraps(method)
    def guarded(self: "Interpreter", /, *args: _Args.args, **named: _Args.kwargs) -> _Result:
        try:
            with deep_recursion():
                return method(self, *args, **named)
        except RecursionError:
            raise GaveUp(self.run.at, "calls or values nest too deeply") from None

    return guarded


class Interpreter:
    """A Machine. `params` holds every param; set `run.max_work` to bound the time it takes."""

    def __init__(
        self,
        spec: CheckedSpec,
        params: Mapping[str, int | bool],
        primitives: Primitives | None = None,
        by_line: Mapping[str, Primitives] | None = None,
        *,
        lenient: bool = False,
    ) -> None:
        self._spec = spec
        self.run = Run(spec, params, primitives or Primitives(), by_line or {}, lenient)

    @property
    def steps(self) -> int:
        return self.run.steps

    @property
    def over(self) -> bool:
        return self.run.over

    @property
    def won(self) -> bool:
        return self.run.won

    @_deep
    def start(self, seed: int) -> None:
        run = self.run
        run.reset(seed)
        for name, variable in self._spec.variables.items():
            run.at = variable.start.at
            run.state[name] = run.primitives.initial(read(variable.start, run))
        self._step(self._spec.setup, {})

    @_deep
    def act(self, action: Action) -> None:
        verb = self._spec.verbs[action[0]]
        self.run.steps += 1
        self._step(verb.body, _named(verb.args, action[1:]))

    def _step(self, block: c.Block, names: Locals) -> None:
        run = self.run
        run.events = []
        execute(block, run, names)
        handled = self._drain(0)
        for rule in self._spec.rules:
            if rule.on is None:
                fired = self._try(rule, {})
                handled = self._drain(handled)
                if fired and rule.stop:
                    break
        for goal in self._spec.goals:
            if read(goal.when, run):
                run.won = read(goal.won, run)
                run.over = True
                break
        for resource in self._spec.resources.values():
            self._check_bounds(resource)
        for invariant in self._spec.invariants.values():
            self._check_invariant(invariant)

    def _drain(self, handled: int) -> int:
        """Tries the rules of each event not yet handled, and gives how many now are."""
        while handled < len(self.run.events):
            event, *args = self.run.events[handled]
            handled += 1
            for rule in self._spec.rules:
                if rule.on == event:
                    names = _named(self._spec.feedback[event].args, args)
                    if self._try(rule, names) and rule.stop:
                        break
        return handled

    def _try(self, rule: s.Rule, names: Locals) -> bool:
        if rule.when and not read(rule.when, self.run, names):
            return False
        execute(rule.body, self.run, names)
        return True

    def _check_bounds(self, resource: s.Variable) -> None:
        run = self.run
        value = run.state[resource.name]
        if (resource.min and value < read(resource.min, run)) or (
            resource.max and value > read(resource.max, run)
        ):
            run.slip("bounds", resource.at)

    def _check_invariant(self, invariant: s.Invariant) -> None:
        run = self.run
        value = read(invariant.value, run)
        if invariant.kind in ("always", "never"):
            holds = value == (invariant.kind == "always")
        else:
            before = run.noted.get(invariant.name, value)
            run.noted[invariant.name] = copy(value)
            if invariant.kind == "conserved":
                holds = value == before
            else:
                holds = value >= before if invariant.kind == "never_falls" else value <= before
        if not holds:
            run.slip("invariant", invariant.at)

    @_deep
    def allows(self, action: Action) -> bool:
        return allows(self.run, action)

    @_deep
    def legal(self) -> list[Action]:
        verbs = () if self.run.over else self._spec.verbs.values()
        return [action for verb in verbs for action in self._completions(verb, {})]

    def _completions(self, verb: s.Verb, names: Locals) -> Iterator[Action]:
        if len(names) < len(verb.args):
            argument = verb.args[len(names)]
            for value in dict.fromkeys(read(argument.source, self.run, names)):
                yield from self._completions(verb, {**names, argument.name: value})
        elif guard_holds(self.run, verb, names):
            yield (verb.name, *names.values())

    @_deep
    def choose(self, policy: str) -> Action:
        run, policies = self.run, self._spec.policies
        if policy == "default" and policy not in policies:
            policy = "random"
        while policy in policies:
            left = execute(policies[policy].body, run, {})
            if left and isinstance(left.statement, c.HandOver):
                policy = left.value
            elif left and isinstance(left.statement, c.Choose) and allows(run, left.value):
                return tuple(left.value)
            else:
                self._legal_or_deadlock()
                run.fault("policy", policies[policy].at)
        legal = self._legal_or_deadlock()
        return legal[0] if policy == "first" else builtins.draw(run, "policy", "pick", [legal])

    def _legal_or_deadlock(self) -> list[Action]:
        return self.legal() or self.run.fault("deadlock", "/verbs")

    def events(self) -> list[list[Json]]:
        return [[copy(part) for part in event] for event in self.run.events]

    @_deep
    def digest(self) -> str:
        values = {name: read(formula, self.run) for name, formula in self._spec.digest.items()}
        return self.run.primitives.write(values)

    @_deep
    def metrics(self) -> dict[str, int | bool | None]:
        run = self.run
        return {
            name: None if metric.when and not read(metric.when, run) else read(metric.value, run)
            for name, metric in self._spec.metrics.items()
        }

    def full_state(self) -> dict[str, Json]:
        run = self.run
        return {
            "over": run.over,
            "state": copy(run.state),
            "steps": run.steps,
            "streams": {name: run.generator(name).position for name in self._spec.streams},
            "won": run.won,
        }

    def snapshot(self) -> Hashable:
        return canonical([self.run.state, self.run.noted, self.run.over, self.run.won])

    def restore(self, snapshot: Hashable, steps: int) -> None:
        run = self.run
        run.state, run.noted, run.over, run.won = json.loads(str(snapshot))
        run.steps = steps


def _named(arguments: Sequence[s.Argument | s.VerbArgument], values: Sequence[Value]) -> Locals:
    return {argument.name: value for argument, value in zip(arguments, values, strict=True)}
