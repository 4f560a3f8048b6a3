"""The search's random choices: params within their bounds, and ways to play."""

from collections.abc import Sequence

from playspec.conformance._edges.probe import Site
from playspec.conformance._edges.trials import Chooser, Player
from playspec.conformance._findings import Params
from playspec.sim import Fault
from playspec.sim._shared import MODULUS, Action, CompiledMachine, Stream
from playspec.spec._shared import Analysis, Owner, Param, owners_in

# A policy's own code is not instrumented, so a choice is given a round price.
_POLICY_WORK = 40


def bounds_of(param: Param) -> tuple[int, int]:
    """A missing bound is the param's own value."""
    if isinstance(param.value, bool):
        return 0, 1
    low = param.value if param.min is None else param.min
    return low, param.value if param.max is None else param.max


class Knobs:
    """The params that may move."""

    def __init__(self, analysis: Analysis, chance: Stream) -> None:
        self._analysis = analysis
        self._chance = chance
        self._plain = {name: param.value for name, param in analysis.spec.params.items()}
        ranges = {name: bounds_of(param) for name, param in analysis.spec.params.items()}
        self.bounds = {name: (low, high) for name, (low, high) in ranges.items() if low < high}

    @property
    def read_by_constants(self) -> list[str]:
        owners = owners_in(self._analysis.code, "constant")
        read = {name for owner in owners for name in self._analysis.facts(owner).params}
        return [name for name in self.bounds if name in read]

    def at_bound(self, start: Params, name: str, side: int, inset: int = 0) -> Params:
        """`side` is 0 for the param's `min`, and 1 for its `max`."""
        value = self.bounds[name][side] + (inset, -inset)[side]
        return self.overrides({**start, name: self._within(name, value)})

    def overrides(self, params: Params) -> Params:
        return {name: it for name, it in sorted(params.items()) if it != self._plain[name]}

    def scattered(self, start: Params) -> Params:
        count = self._chance.pick((1, 1, 2, 3, len(self.bounds)))
        names = self._chance.shuffle(list(self.bounds))[:count]
        return self.overrides({**start, **{name: self._any_value(name) for name in names}})

    def uneven(self) -> Params:
        """Every int param, moved a little."""
        params: dict[str, int | bool] = {}
        for name in self.bounds:
            if not isinstance(plain := self._plain[name], bool):
                reach = min(abs(plain) // 4 + 1, 1000)
                params[name] = self._within(name, plain + self._chance.roll(-reach, reach))
        return self.overrides(params)

    def toward(self, start: Params, site: Site, by: int, tries: int) -> Params:
        """Moves one param: at first each that the site reads, up and down by what it lacked."""
        facts = self._analysis.facts(site.sides)
        read = facts.params.union(
            *(self._analysis.facts(Owner("starts", name)).params for name in facts.state)
        )
        names = [name for name in self.bounds if name in read]
        if by and tries < 2 * len(names):
            name = names[tries // 2]
            value = start.get(name, self._plain[name]) + (by, -by)[tries % 2]
            return self.overrides({**start, name: self._within(name, value)})
        name = self._chance.pick(names if names and self._chance.chance(2, 3) else [*self.bounds])
        if by == 0 or self._chance.chance(1, 3):
            return self.overrides({**start, name: self._any_value(name)})
        value = start.get(name, self._plain[name]) + self._chance.pick((by, -by))
        return self.overrides({**start, name: self._within(name, value)})

    def _any_value(self, name: str) -> int | bool:
        (low, high), plain, roll = self.bounds[name], self._plain[name], self._chance.roll
        anywhere = low + roll(0, min(high - low, MODULUS - 3))
        near = (low, high, low + roll(1, 3), plain + roll(-3, 3), plain // 2, plain * 2, anywhere)
        return not plain if isinstance(plain, bool) else self._within(name, self._chance.pick(near))

    def _within(self, name: str, value: int) -> int | bool:
        low, high = self.bounds[name]
        return type(self._plain[name])(max(low, min(value, high)))


def style(
    player: Player,
    chance: Stream,
    policy: str | None,
    script: Sequence[Action],
    steps: int,
    max_work: int,
) -> Chooser:
    """Takes the script's actions where they are legal, and then so many more.

    A policy is followed with some slips. Without one, each verb gets a weight for the whole run,
    since always or never doing a thing leads further from the middle than an even mix does.
    """
    slips = chance.pick((0, 0, 2, 10, 30))
    weights: dict[object, int] = {}
    pending, probe = list(reversed(script)), player.probe

    def at_random(legal: list[Action]) -> Action:
        verbs = list(dict.fromkeys([action[0] for action in legal]))
        for verb in verbs:
            if verb not in weights:
                weights[verb] = chance.pick((1, 30, 30, 1000))
        verb = verbs[chance.weighted([weights[verb] for verb in verbs])]
        return chance.pick([action for action in legal if action[0] == verb])

    def choose(machine: CompiledMachine, legal: list[Action]) -> Action | None:
        nonlocal steps
        if pending:
            if (action := pending.pop()) in legal:
                return action
        elif (steps := steps - 1) < 0 or probe.work > max_work:
            return None
        if policy is None or chance.chance(slips, 100):
            return at_random(legal)
        probe.work += _POLICY_WORK
        try:
            return machine.choose(policy)
        except Fault:
            return at_random(legal)

    return choose
