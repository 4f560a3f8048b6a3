"""Each metric's exact expectation and distribution, under a policy or under optimal play."""

from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple, cast

from playspec.balance._exact.chain import Chain
from playspec.balance._exact.counters import Counters
from playspec.balance._exact.dice import LEFT_OUT
from playspec.balance._exact.graph import Graph, Setting
from playspec.balance._exact.limits import DEFAULT, Budget, Limits, TooLarge
from playspec.balance._exact.merging import Exemptions
from playspec.balance._exact.odds import Ratio, add_to, total
from playspec.balance._exact.optimal import Unbounded
from playspec.balance._exact.ordering import Ordering
from playspec.balance._exact.play import (
    SCORES,
    BestPlay,
    NotOpposite,
    Rivals,
    SlopesDiffer,
    hidden_notes,
)
from playspec.balance._exact.reports import CounterFell
from playspec.balance._exact.solution import Measure, Play, Solution
from playspec.balance._exact.spread import Spread, fractions_of, spread_of
from playspec.balance._exact.stepper import Failure, State, rules_only
from playspec.balance._exact.uses import Uses
from playspec.sim._shared import (
    CompiledMachine,
    Players,
    SettingError,
    Sizes,
    bind,
    machine_after,
    settings_checked,
    unknown,
)
from playspec.spec import SpecError
from playspec.spec._shared import (
    SETUP,
    Analysis,
    CheckedSpec,
    Owner,
    code as c,
    deep_recursion,
    sections as s,
    types as t,
)

_ALWAYS_THERE = {
    name: s.Metric(name, c.Formula(c.RunRef(type_, name), "/metrics", name), None)
    for name, type_ in (("won", t.BOOL), ("steps", t.INT))
}


class Question(NamedTuple):
    """`start` is a scenario, and `until` a target whose `until` ends runs early.

    `metrics` are those wanted, by default the spec's. Without `max_steps`, runs have no limit.
    With `optimal`, each seat plays for its own score.
    """

    policy: Players | None = None
    preset: str | None = None
    params: Mapping[str, Any] = {}
    maximize: str | None = None
    minimize: str | None = None
    start: str | None = None
    until: s.Target | None = None
    max_steps: int | None = None
    metrics: Collection[str] | None = None
    distributions: bool = True
    optimal: bool = False

    @property
    def objective(self) -> str | None:
        return self.minimize if self.maximize is None else self.maximize

    @property
    def is_best_play(self) -> bool:
        return self.optimal or self.objective is not None


def solve(spec: CheckedSpec, question: Question, limits: Limits = DEFAULT) -> Solution:
    """Raises TooLarge, SpecError for a name or a param that the spec lacks, and GaveUp."""
    with deep_recursion():
        if question.optimal:
            question = _by_seats(spec, question)
        setting = _setting(spec, question)
        try:
            return _solved(setting, question, limits)
        except TooLarge as error:
            costly = _costly_metrics(setting).difference(_played_for(question))
            if not costly or len(costly) == len(setting.metrics):
                raise TooLarge(error.reason + _decks_in_view(setting), error.flag) from None
            reason = error.reason
        kept = [name for name in setting.metrics if name not in costly]
        solution = _solved(_measuring(setting, kept), question, limits)
    note = f"the game is too large with the counters that it reads ({reason}); try `simulate`"
    unsolved = Measure(None, note=note)
    solution.metrics = {name: solution.metrics.get(name, unsolved) for name in setting.metrics}
    return solution


def _decks_in_view(setting: Setting) -> str:
    """A deck that is not marked hidden is a common reason why optimal play is too large."""
    if setting.policy is not None:
        return ""
    uses = Uses(setting.spec)
    seen = Ordering(uses, player_sees=False).decks - Ordering(uses, player_sees=True).decks
    names = " and ".join(sorted(name for _, name in seen))
    return f" (optimal play knows the order of {names}, which is not marked hidden)" if seen else ""


def _by_seats(spec: CheckedSpec, question: Question) -> Question:
    """A lone seat has no rival, and only makes the most of its score."""
    seats = _machine(spec, question).seats
    if spec.players is None:
        message, hint = "--optimal needs a game with `players`", "use --maximize won"
    elif seats > len(SCORES):
        message = f"--optimal needs two seats, and this game has {seats}"
        hint = "give each seat a policy with --seats"
    else:
        return question if seats > 1 else question._replace(optimal=False, maximize=SCORES[0])
    raise SpecError([spec.problem("/players/count" if spec.players else "", message, hint)])


def _played_for(question: Question) -> tuple[str, ...]:
    if question.objective is not None:
        return (question.objective,)
    return SCORES if question.optimal else ()


def _machine(spec: CheckedSpec, question: Question) -> CompiledMachine:
    if question.start is None:
        return bind(spec, question.params, question.preset)
    return machine_after(spec, question.start, question.params, question.preset)


def _setting(spec: CheckedSpec, question: Question) -> Setting:
    machine = _machine(spec, question)
    origin = None if question.start is None else (*cast(State, machine.snapshot()), machine.steps)
    own = dict(Sizes(spec, machine.params).metrics())
    known = {**_ALWAYS_THERE, **own}
    wanted = [*(own if question.metrics is None else question.metrics), *_played_for(question)]
    with settings_checked(spec):
        policy = None if question.is_best_play else _named(machine, question.policy or "default")
        for name in wanted:
            if name not in known:
                raise unknown("metric", name, known, "/metrics")
    part = rules_only(spec).replace(
        metrics={**_ALWAYS_THERE, **spec.metrics},
        policies=_policies_behind(spec, [policy] if isinstance(policy, str) else policy or ()),
        targets=(question.until,) if question.until else (),
    )
    return _measuring(Setting(part, machine.params, policy, origin, question.max_steps, ()), wanted)


def _named(machine: CompiledMachine, policy: Players) -> Players:
    """With the real name for `default`. Raises SettingError."""
    names = [policy] if isinstance(policy, str) else policy
    if searching := [name for name in names if name.startswith("search:")]:
        raise SettingError(
            f"{searching[0]} cannot be solved: use --optimal, or `playspec simulate`"
        )
    machine.policy(policy)
    names = [machine.default_policy if name == "default" else name for name in names]
    return names[0] if isinstance(policy, str) else tuple(names)


def _policies_behind(spec: CheckedSpec, names: Iterable[str]) -> dict[str, s.Policy]:
    """These policies, and those that they hand over to."""
    behind = Analysis(spec).reached(Owner("policies", name) for name in names)
    return {name: it for name, it in spec.policies.items() if Owner("policies", name) in behind}


def _measuring(setting: Setting, wanted: Collection[str]) -> Setting:
    """The setting with only these metrics. One for each seat or int is worked out for them all."""
    known = dict(Sizes(setting.spec, setting.params).metrics())
    names = sorted(filter(set(wanted).__contains__, known), key=lambda it: known[it].name)
    stems = {known[name].name for name in names}
    kept = {key: it for key, it in sorted(setting.spec.metrics.items()) if it.name in stems}
    return setting._replace(spec=setting.spec.replace(metrics=kept), metrics=tuple(names))


def _costly_metrics(setting: Setting) -> set[str]:
    """The metrics that keep a counter from being folded."""
    uses = Uses(setting.spec)
    reached = uses.analysis.reached
    play = reached(it for it in uses.roots if it != SETUP and it.section != "metrics")

    def counters(*metrics: str) -> set[str]:
        owners = play | reached(Owner("metrics", name) for name in metrics)
        return set(Counters(uses, setting.params, owners).find())

    foldable, known = counters(), dict(Sizes(setting.spec, setting.params).metrics())
    costly = {it.name for key, it in setting.spec.metrics.items() if counters(key) != foldable}
    return {name for name in setting.metrics if known[name].name in costly}


def _solved(setting: Setting, question: Question, limits: Limits) -> Solution:
    budget = Budget(limits)
    exempt = Exemptions()
    while True:
        graph = Graph(setting, exempt, budget)
        try:
            graph.build()
            if graph.merging.may_hide_faults(
                it.failure for it in graph.ends.values() if it.failure
            ):
                exempt = exempt._replace(loops_read_order=True)
                continue
            if question.is_best_play:
                return _under_best_play(graph, question)
            chosen = {node: moves[0] for node, moves in enumerate(graph.moves) if moves}
            return _summed_up(graph, Chain(graph, chosen), question)
        except CounterFell as fell:
            exempt = exempt.with_counters(fell.args[0])
        except SlopesDiffer:
            exempt = exempt.with_counters(*_counters_in(graph, _played_for(question)))
        except NotOpposite as error:
            first, second = (" to ".join(map(str, scores)) for scores in error.args)
            message = f"--optimal needs opposite scores, but runs can end {first} and {second}"
            hint = "make one seat's gain the other's loss: \"points[me] - points[1 - me]\""
            raise SpecError([setting.spec.problem("/players/score", message, hint)]) from None


def _counters_in(graph: Graph, metrics: Collection[str]) -> list[str]:
    facts = graph.merging.uses.analysis.facts(_measuring(graph.setting, metrics).spec.metrics)
    return [it.name for it in graph.carried if it.name in facts.state | facts.run]


def _under_best_play(graph: Graph, question: Question) -> Solution:
    metric, maximized = _played_for(question)[0], question.minimize is None
    try:
        best = Rivals(graph) if question.optimal else BestPlay(graph, metric, 2 * maximized - 1)
    except Unbounded:
        extreme = "large" if maximized else "small"
        measure = Measure(None, note=f"play can make {metric} as {extreme} as it likes")
        solution = Solution(graph.size, None, dict.fromkeys(graph.setting.metrics, measure))
        solution.play = Play(metric, maximized, None)
    else:
        solution = _summed_up(graph, Chain(graph, best.chosen), question)
        solution.play = best.play()
        if solution.metrics[metric].mean != solution.play.value:
            solution.notes.append(
                f"in choosing moves, a run that faults, never ends or does not count for {metric} "
                f"was taken to end with {best.floor}, but the metrics below are as they were read"
            )
    if graph.stepper.rules.seats > 1 and not question.optimal:
        solution.notes.append(f"all seats play together for {metric}; --optimal makes them rivals")
    notes = hidden_notes(graph, question.optimal)
    solution.saw_hidden = bool(notes)
    solution.notes += notes
    return solution


def _summed_up(graph: Graph, chain: Chain, question: Question) -> Solution:
    ends = {node: end for node, end in chain.ends.items() if node in chain.reached}
    faults: dict[Failure, Ratio] = {}
    for node, end in ends.items():
        if end.failure:
            add_to(faults, end.failure, *chain.reached[node])
    left_out = total(faults.pop(it) for it in list(faults) if it.code == LEFT_OUT.code)
    metrics, policy = enumerate(graph.setting.metrics), graph.setting.policy
    is_one = policy is None or isinstance(policy, str)
    return Solution(
        states=graph.size,
        policy=cast("str | None", policy) if is_one else None,
        metrics={name: _measure(chain, at, question.distributions) for at, name in metrics},
        faults={failure: Fraction(*odds) for failure, odds in sorted(faults.items())},
        unfinished=total(chain.reached[node] for node, end in ends.items() if end.unfinished),
        left_out=left_out,
        seats=None if is_one else list(policy or ()),
    )


def _measure(chain: Chain, position: int, with_distribution: bool) -> Measure:
    if position in chain.unsettled:
        return Measure(None, note="it never settles in the runs that never end")
    readings = {
        node: reading
        for node, end in chain.ends.items()
        if node in chain.reached and end.readings and (reading := end.readings[position])
    }
    counted = total(chain.reached[node] for node in readings)
    if not counted:
        return Measure(None, counted, note="no run counts for it")
    parts = [(it.value, chain.reached[node]) for node, it in readings.items()]
    for counter, carried in enumerate(chain.carried):
        held = readings.keys() & carried.keys()
        parts += [(readings[node].slopes[counter] or 0, carried[node]) for node in held]
    mean = total((scale * top, bottom) for scale, (top, bottom) in parts) / counted
    spread = spread_of(chain, readings) if with_distribution else Spread({})
    tail = 1 - total(spread.odds.values()) / counted
    return Measure(mean, counted, fractions_of(spread, counted), tail, spread.side)
