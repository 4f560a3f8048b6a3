"""A step, legal actions, policies and the digest."""

import json
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import partial, wraps
from typing import Concatenate, ParamSpec, TypeVar

from playspec.sim._interpreter import builtins
from playspec.sim._interpreter.code import (
    RULES,
    allows,
    execute,
    given_values,
    guard_holds,
    is_offered,
    mover,
    read,
    seats,
)
from playspec.sim._interpreter.primitives import Primitives, Value, copy
from playspec.sim._interpreter.questions import Asked
from playspec.sim._interpreter.run import Locals, Run
from playspec.sim._runtime.canonical import Action, Json, canonical
from playspec.sim._runtime.errors import GaveUp
from playspec.sim._runtime.machine import MAX_QUESTIONS, Players
from playspec.spec._shared import CheckedSpec, code as c, deep_recursion, sections as s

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
        self.run = Run(spec, params, primitives or Primitives(), by_line or {}, lenient, RULES)

    @property
    def steps(self) -> int:
        return self.run.steps

    @property
    def over(self) -> bool:
        return self.run.over

    @property
    def won(self) -> bool:
        return self.run.won

    @property
    def mover(self) -> int:
        return self.run.me

    @_deep
    def read(self, formula: c.Formula) -> Value:
        return read(formula, self.run)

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
        given = self.run.queue.take().values if verb.question else {}
        self._step(verb.body, given | _named(verb.args, action[1:]))

    def _step(self, block: c.Block, names: Locals) -> None:
        run = self.run
        run.events = []
        run.queue.begin_step()
        execute(block, run, names)
        handled = self._settle(0)
        for rule in self._spec.rules:
            if rule.on is None and self._try(rule, {}):
                handled = self._settle(handled)
                if rule.stop:
                    break
        for goal in self._spec.goals:
            if read(goal.when, run):
                won = self._for_each_seat(goal.won)
                run.winners = [seat for seat, has_won in enumerate(won) if has_won]
                run.won, run.over = won[0], True
                run.queue.waiting.clear()
                break
        self._check_seats()
        for resource in self._spec.resources.values():
            self._check_bounds(resource)
        for invariant in self._spec.invariants.values():
            self._check_invariant(invariant)

    def _for_each_seat(self, formula: c.Formula) -> list[Value]:
        return [self._as(seat, lambda: read(formula, self.run)) for seat in range(seats(self.run))]

    def _as(self, seat: int, compute: Callable[[], _Result]) -> _Result:
        before, self.run.me = self.run.me, seat
        try:
            return compute()
        finally:
            self.run.me = before

    def _check_seats(self) -> None:
        run, players = self.run, self._spec.players
        if players is None:
            return
        for field in self._spec.state.values():
            if field.own and len(run.state[field.name]) != seats(run):
                run.fault("bounds", field.at)
        if not run.over and not 0 <= read(players.current, run) < seats(run):
            run.fault("bounds", players.current.at)
        run.me = 0 if run.over else mover(run)

    def _settle(self, handled: int) -> int:
        """Handles events, and then each first question that needs or has no answer."""
        handled = self._drain(handled)
        while (first := self.run.queue.first) and self._as(first.seat, self._settle_first):
            handled = self._drain(handled)
        self.run.queue.resume()
        return handled

    def _settle_first(self) -> bool:
        run, queue = self.run, self.run.queue
        verb = self._spec.verbs[queue.waiting[0].name]
        has_answer = any(self._completions(verb, given_values(run), ()))
        if has_answer and verb.args:
            return False
        if queue.settled == MAX_QUESTIONS:
            run.fault("limit", verb.at)
        queue.settled += 1
        assert verb.question
        execute(
            verb.body if has_answer else verb.question.otherwise, run, dict(queue.take().values)
        )
        return True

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
        run = self.run
        verbs = [it for it in self._spec.verbs.values() if not run.over and is_offered(run, it)]
        return [it for verb in verbs for it in self._completions(verb, given_values(run), ())]

    def _completions(self, verb: s.Verb, names: Locals, chosen: Action) -> Iterator[Action]:
        if len(chosen) < len(verb.args):
            argument = verb.args[len(chosen)]
            for value in dict.fromkeys(read(argument.source, self.run, names)):
                yield from self._completions(verb, names | {argument.name: value}, (*chosen, value))
        elif guard_holds(self.run, verb, names):
            yield (verb.name, *chosen)

    @_deep
    def choose(self, policy: Players) -> Action:
        run, policies = self.run, self._spec.policies
        if not isinstance(policy, str):
            policy = policy[run.me]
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
        found = {}
        for metric in self._spec.metrics.values():
            loop = metric.loop
            passes = [{loop.name: it} for it in read(loop.source, self.run)] if loop else [{}]
            for names in passes:
                for seat in range(seats(self.run)) if metric.per_seat else [None]:
                    parts = (metric.name, *names.values(), seat)
                    name = ".".join(str(part) for part in parts if part is not None)
                    found[name] = self._as(seat or 0, partial(self._measure, metric, names))
        return found

    def _measure(self, metric: s.Metric, names: Locals) -> Value:
        counts = metric.when is None or read(metric.when, self.run, names)
        return read(metric.value, self.run, names) if counts else None

    def full_state(self) -> dict[str, Json]:
        run = self.run
        full = {
            "over": run.over,
            "state": copy(run.state),
            "steps": run.steps,
            "streams": {name: run.generator(name).position for name in self._spec.streams},
            "won": run.won,
        }
        if self._spec.has_questions:
            full["questions"] = [
                {"name": name, "seat": seat, "with": copy(values)}
                for name, seat, values in run.queue.waiting
            ]
        if self._spec.players:
            full["winners"] = list(run.winners)
        return full

    def snapshot(self) -> Hashable:
        run = self.run
        turns = [run.me, run.winners, run.queue.waiting]
        return canonical([run.state, run.noted, run.over, run.won, *turns])

    def restore(self, snapshot: Hashable, steps: int) -> None:
        run = self.run
        run.state, run.noted, run.over, run.won, *turns = json.loads(str(snapshot))
        run.me, run.winners, waiting = turns
        run.queue.waiting = [Asked(*it) for it in waiting]
        run.steps = steps


def _named(arguments: Sequence[s.Argument | s.VerbArgument], values: Sequence[Value]) -> Locals:
    return {argument.name: value for argument, value in zip(arguments, values, strict=True)}
