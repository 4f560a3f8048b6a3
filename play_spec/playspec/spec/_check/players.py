"""The `players` and `search` sections."""

from .._model import code as c, sections as s
from .._model.types import BOOL, INT, ListType
from .effects import CONSTANT, READS_ME, READS_MOVER, REDEAL, pure, shown
from .expressions import literal
from .formulas import formula, optional
from .scope import Scope
from .statements import check_block
from .trials import require_policy
from .world import World

_WINNERS = c.RunRef(ListType(INT), "winners")
_WINS = c.Comparison(BOOL, c.RunRef(INT, "me"), (("in", _WINNERS),))
_NOBODY_WON = c.Comparison(BOOL, c.BuiltinCall(INT, "len", (_WINNERS,)), (("==", literal(0)),))
_SCORE = c.Formula(
    c.Conditional(INT, ((_WINS, literal(1)), (_NOBODY_WON, literal(0))), c.Negate(INT, literal(1))),
    "/players/score",
    "1 if me in winners else 0 if len(winners) == 0 else -1",
)


def check_players(world: World) -> s.Players | None:
    if not world.has_players:
        return None
    given = world.data["players"] or {}
    contexts = {"count": CONSTANT, "current": shown("'current'").without(READS_ME, READS_MOVER)}
    count, current = (
        formula(Scope(world, context), given.get(key), f"/players/{key}", INT, f"'{key}'")
        for key, context in contexts.items()
    )
    score = optional(Scope(world, pure("'score'")), given, "score", "/players", INT)
    return s.Players(count, current, score or _SCORE)


def seat_metrics(players: s.Players) -> dict[str, s.Metric]:
    """No metric of the spec's can have these keys, since it may not clash with these names."""
    wins = c.Formula(_WINS, "/players", "me in winners")
    return {
        f"{name}.N": s.Metric(name, value, None, per_seat=True)
        for name, value in (("wins", wins), ("score", players.score))
    }


def check_search(world: World) -> s.Search | None:
    given = world.data.get("search")
    if given is None:
        return None
    redeal = check_block(Scope(world, REDEAL), given.get("redeal"), "/search/redeal")
    require_policy(world, given.get("rollout"), "/search/rollout")
    return s.Search(
        redeal if "redeal" in given else None,
        given.get("rollout"),
        optional(Scope(world, pure("'value'")), given, "value", "/search", INT),
        optional(Scope(world, CONSTANT), given, "depth", "/search", INT),
    )
