"""The measures of experience, with what each one means."""

from collections.abc import Iterator

from playspec.balance._render import wording as w
from playspec.balance._render.table import Table, text_of
from playspec.balance._render.wording import Data

_MEANINGS = {
    "policy_entropy": "bits of variety in the actions chosen; 0 is always the same one",
    "emergence": "different three-step sequences for each verb and rule",
    "dominance": "how often the strongest action is the best, where the choice matters",
    "skill_gap": "how far the best policy is ahead of random play, in {metric}",
    "solvable_rate": "seeds that some play is known to win",
    "reward_gap": "steps from one reward to the next",
    "reward_irregularity": "0 is a steady beat, about 1 is pure chance",
    "reward_period": "steps in the strongest beat of rewards",
    "penalty_streak": "a run's longest row of penalties with no reward",
    "frustration": "runs with more than {frustration_budget} penalties in a row",
}
_SHARES = ("dominance", "solvable_rate", "frustration")
_DOMINANT = 0.95
_NEUTRAL = 0.02
_SHOWN_ACTIONS = 8
CAVEAT = "Experimental: for comparing versions of one game, not for judging whether it is fun."


def experience_text(found: Data) -> str:
    tables = [table(found) for table in (policies_table, actions_table, loops_table, streams_table)]
    return text_of(CAVEAT, measures_table(found), *(table for table in tables if table.rows))


def measures_table(found: Data) -> Table:
    rows = []
    for name, meaning in _MEANINGS.items():
        measure = found["measures"][name]
        if name == "skill_gap":
            rate = found["rate"]
            shown = [w.change(measure["value"], rate), w.change_interval(measure, rate)]
        else:
            rate = name in _SHARES
            shown = [w.amount(measure["value"], rate), w.interval(measure, rate)]
        rows.append([name, *shown, meaning.format_map(found)])
    return Table(["experience", "value", "95% interval", "meaning"], "<>><", rows)


def policies_table(found: Data) -> Table:
    rate = found["rate"]
    rows = [
        [it["policy"], w.amount(it["mean"], rate), w.interval(it, rate), w.mishaps(it)]
        for it in found["policies"]
    ]
    return Table(["policy", found["metric"], "95% interval", ""], "<>><", rows)


def actions_table(found: Data) -> Table:
    actions, half = found["actions"], _SHOWN_ACTIONS // 2
    rows = []
    for it in actions if len(actions) <= _SHOWN_ACTIONS else [*actions[:half], *actions[-half:]]:
        share = it["best"] / it["offered"]
        remark = "dominant" if share >= _DOMINANT else "never the best" * (not share)
        rows.append([it["action"], w.percent(share), f"{it['offered']:,}", remark])
    return Table(["action", f"best for {found['metric']}", "decisions", ""], "<>><", rows)


def _family(found: Data, family: str) -> Iterator[tuple[str, Data]]:
    for name, measure in found["measures"].items():
        if name.startswith(f"{family}.") and measure["value"] is not None:
            yield name.partition(".")[2], measure


def loops_table(found: Data) -> Table:
    rows = []
    for resource, gain in _family(found, "loop_gain"):
        delay, growth = (
            found["measures"][f"loop_{name}.{resource}"]["value"] for name in ("delay", "stability")
        )
        if abs(growth - 1) < _NEUTRAL:
            remark = "next to no feedback"
        elif growth < 1:
            remark = "settles: a lead fades"
        else:
            remark = "snowballs: a lead grows" if gain["value"] > 0 else "overshoots and swings"
        figures = (w.number(round(value, 3), 3) for value in (gain["value"], delay, growth))
        rows.append([resource, *figures, remark])
    return Table(["resource", "loop gain", "delay", "stability", ""], "<>>><", rows)


def streams_table(found: Data) -> Table:
    shares = sorted(_family(found, "stream_variance"), key=lambda item: -item[1]["value"])
    rows = [[name, w.percent(it["value"]), w.interval(it, True)] for name, it in shares]
    return Table(
        ["stream", f"share of the variance of {found['metric']}", "95% interval"], "<>>", rows
    )
