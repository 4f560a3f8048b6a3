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
from playspec.balance._exact.play import BestPlay, SlopesDiffer, hidden_notes
from playspec.balance._exact.reports import CounterFell
from playspec.balance._exact.solution import Measure, Play, Solution
from playspec.balance._exact.spread import Spread, fractions_of, spread_of
from playspec.balance._exact.stepper import Failure, State, rules_only
from playspec.balance._exact.uses import Uses
from playspec.sim._program import bind, settings_checked
from playspec.sim._runtime.settings import unknown
from playspec.sim._scenarios import machine_after
from playspec.spec._analysis import SETUP, Analysis, Owner
from playspec.spec._limits import deep_recursion
from playspec.spec._model import code as c
from playspec.spec._model import sections as s
from playspec.spec._model import types as t
from playspec.spec._model.spec import CheckedSpec

_ALWAYS_THERE = {
    name: s.Metric(name, c.Formula(c.RunRef(type_, name), "/metrics", name), None)
    for name, type_ in (("won", t.BOOL), ("steps", t.INT))
}


class Question(NamedTuple):
    """`start` is a scenario, and `until` a target whose `until` ends runs early.

    `metrics` are those wanted, by default the spec's. Without `max_steps`, runs have no limit.
    """

    policy: str | None = None
    preset: str | None = None
    params: Mapping[str, Any] = {}
    maximize: str | None = None
    minimize: str | None = None
    start: str | None = None
    until: s.Target | None = None
    max_steps: int | None = None
    metrics: Collection[str] | None = None
    distributions: bool = True

    @property
    def objective(self) -> str | None:
        return self.minimize if self.maximize is None else self.maximize


def solve(spec: CheckedSpec, question: Question, limits: Limits = DEFAULT) -> Solution:
    """Raises TooLarge, SpecError for a name or a param that the spec lacks, and GaveUp."""
    with deep_recursion():
        setting = _setting(spec, question)
        try:
            return _solved(setting, question, limits)
        except TooLarge as error:
            costly = _costly_metrics(setting) - {question.objective}
            if not costly or len(costly) == len(setting.spec.metrics):
                raise TooLarge(error.reason + _decks_in_view(setting), error.flag) from None
            reason = error.reason
        solution = _solved(_without(setting, costly), question, limits)
    note = f"the game is too large with the counters that it reads ({reason}); try `simulate`"
    unsolved = Measure(None, note=note)
    solution.metrics = {name: solution.metrics.get(name, unsolved) for name in setting.spec.metrics}
    return solution


def _decks_in_view(setting: Setting) -> str:
    """A deck that is not marked hidden is a common reason why optimal play is too large."""
    if setting.policy is not None:
        return ""
    uses = Uses(setting.spec)
    seen = Ordering(uses, player_sees=False).decks - Ordering(uses, player_sees=True).decks
    names = " and ".join(sorted(name for _, name in seen))
    return f" (optimal play knows the order of {names}, which is not marked hidden)" if seen else ""


def _setting(spec: CheckedSpec, question: Question) -> Setting:
    origin = None
    if question.start is None:
        machine = bind(spec, question.params, question.preset)
    else:
        machine = machine_after(spec, question.start, question.params, question.preset)
        origin = (*cast(State, machine.snapshot()), machine.steps)
    known = {**_ALWAYS_THERE, **spec.metrics}
    wanted = list(spec.metrics if question.metrics is None else question.metrics)
    policy = None
    with settings_checked(spec):
        if question.objective is None:
            policy = "default" if question.policy is None else question.policy
            machine.policy(policy)
            policy = machine.default_policy if policy == "default" else policy
        else:
            wanted.append(question.objective)
        for name in wanted:
            if name not in known:
                raise unknown("metric", name, known, "/metrics")
    part = rules_only(spec).replace(
        metrics={name: known[name] for name in sorted(wanted)},
        policies=_policies_behind(spec, policy),
        targets=(question.until,) if question.until else (),
    )
    return Setting(part, machine.params, policy, origin, question.max_steps)


def _policies_behind(spec: CheckedSpec, policy: str | None) -> dict[str, s.Policy]:
    """The policy, and those that it hands over to."""
    behind = Analysis(spec).reached([Owner("policies", policy)] if policy else [])
    return {name: it for name, it in spec.policies.items() if Owner("policies", name) in behind}


def _without(setting: Setting, names: Iterable[str]) -> Setting:
    dropped = set(names)
    kept = {name: it for name, it in setting.spec.metrics.items() if name not in dropped}
    return setting._replace(spec=setting.spec.replace(metrics=kept))


def _costly_metrics(setting: Setting) -> set[str]:
    """The metrics that keep a counter from being folded."""
    uses = Uses(setting.spec)
    reached = uses.analysis.reached
    play = reached(it for it in uses.roots if it != SETUP and it.section != "metrics")

    def counters(*metrics: str) -> set[str]:
        owners = play | reached(Owner("metrics", name) for name in metrics)
        return set(Counters(uses, setting.params, owners).find())

    foldable = counters()
    return {name for name in setting.spec.metrics if counters(name) != foldable}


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
            if question.objective is not None:
                return _under_best_play(graph, question.objective, question)
            chosen = {node: moves[0] for node, moves in enumerate(graph.moves) if moves}
            return _summed_up(graph, Chain(graph, chosen), question)
        except CounterFell as fell:
            exempt = exempt.with_counters(fell.args[0])
        except SlopesDiffer:
            exempt = exempt.with_counters(*(counter.name for counter in graph.carried))


def _under_best_play(graph: Graph, metric: str, question: Question) -> Solution:
    maximized = question.maximize is not None
    try:
        best = BestPlay(graph, metric, 1 if maximized else -1)
    except Unbounded:
        extreme = "large" if maximized else "small"
        measure = Measure(None, note=f"play can make {metric} as {extreme} as it likes")
        metrics = dict.fromkeys(graph.setting.spec.metrics, measure)
        solution = Solution(graph.size, None, metrics)
        solution.play = Play(metric, maximized, None)
    else:
        solution = _summed_up(graph, Chain(graph, best.chosen), question)
        solution.play = best.play()
        if solution.metrics[metric].mean != solution.play.value:
            solution.notes.append(
                f"in choosing moves, a run that faults, never ends or does not count for {metric} "
                f"was taken to end with {best.floor}, but the metrics below are as they were read"
            )
    notes = hidden_notes(graph)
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
    metrics = enumerate(graph.setting.spec.metrics)
    return Solution(
        states=graph.size,
        policy=graph.setting.policy,
        metrics={name: _measure(chain, at, question.distributions) for at, name in metrics},
        faults={failure: Fraction(*odds) for failure, odds in sorted(faults.items())},
        unfinished=total(chain.reached[node] for node, end in ends.items() if end.unfinished),
        left_out=left_out,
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
