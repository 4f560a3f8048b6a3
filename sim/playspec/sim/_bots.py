"""Who plays, as commands name them: a policy, `search:N`, or one of those for each seat, `a,b`."""

import re
from collections.abc import Callable
from functools import partial

from playspec.sim._protocol import Playing
from playspec.sim._runtime.canonical import Action
from playspec.sim._runtime.errors import SettingError
from playspec.sim._runtime.machine import CompiledMachine, Players
from playspec.spec._shared import CheckedSpec

SEARCH_HINT = "write search:N, with N playouts a move, from 1 to 999999999"


def playouts_of(name: str) -> int:
    """The N of `search:N`, and 0 for any other name."""
    found = re.fullmatch("search:([1-9][0-9]{0,8})", name)
    return int(found[1]) if found else 0


def names_in(policy: str) -> list[str]:
    return policy.split(",")


def players_of(policy: str) -> Players:
    return tuple(names_in(policy)) if "," in policy else policy


def searches(policy: str) -> bool:
    return any(map(playouts_of, names_in(policy)))


def request_keys(policy: str) -> Playing:
    return {"seats": names_in(policy)} if "," in policy else {"policy": policy}


def policy_flags(policy: str) -> list[str]:
    return ["--seats" if "," in policy else "--policy", policy]


def policy_label(policy: str) -> str:
    return f"{'seats' if ',' in policy else 'policy'} {policy}"


def chooser(spec: CheckedSpec, machine: CompiledMachine, players: Players) -> Callable[[], Action]:
    """As the machine's own `policy`, but the kernel is asked for each move of a search."""
    players = players_of(players) if isinstance(players, str) else players
    if not isinstance(players, str):
        require_count(machine.seats, len(players))
        choosers, seat = [chooser(spec, machine, name) for name in players], machine.rules.seat
        return lambda: choosers[seat()]()
    if not playouts_of(players):
        return CompiledMachine.policy(machine, players)
    _require_redeal(spec)
    from playspec._workers.searcher import searched_move

    return partial(searched_move, spec, machine, players)


def require_count(seats: int, named: int) -> None:
    if named != seats:
        raise SettingError(f"name one policy for each seat: {seats}, not {named}", "/players")


def _require_redeal(spec: CheckedSpec) -> None:
    secrets = [name for name, it in spec.state.items() if it.hidden]
    if secrets and not (spec.search and spec.search.redeal):
        name = next((name for name in secrets if not spec.state[name].own), "deck")
        redeal = f"{name} = main.shuffle(sorted({name}))"
        example = f'"search": {{"redeal": "{redeal}"}}'
        if spec.locate(spec.state[secrets[0]].at).file.endswith(".play"):
            example = f"`search: {redeal}`"
        message = f"search would see the hidden {', '.join(secrets)}"
        raise SettingError(f"{message}; say how to deal that anew, such as {example}", "/search")


class BotMachine(CompiledMachine):
    """Takes any of these names for a policy."""

    spec: CheckedSpec

    def policy(self, name: Players) -> Callable[[], Action]:
        return chooser(self.spec, self, name)

    def seeder(self, policy: Players) -> Callable[[int], None]:
        return super().seeder(players_of(policy) if isinstance(policy, str) else policy)
