"""Every operation of the IR. A printer has one entry for each that its builds can hold.

Those named after a built-in, a list method or a draw do what the manual says, without copying any
item. The list comes first in a list method, and a draw's `label` is its stream.
"""

from typing import Literal, NamedTuple

MAX_EVENTS = 1000


class Operation(NamedTuple):
    """`faults` are the codes that its checks raise, in the order that they are tested.

    Its result may be or hold any `part` of its arguments, is a `new` list that may hold their
    items, or is the caller's `own`. It `changes` at most one argument in place. Its `work` grows
    with nothing, with a `scan` of its lists, or with the list that it will `make`; or is `heavy`.
    """

    faults: tuple[str, ...]
    gives: Literal["part", "new", "own"]
    changes: int | None
    work: Literal["", "scan", "make", "heavy"]


OPERATIONS: dict[str, Operation] = {}


def _add(
    names: str,
    faults: str = "",
    gives: Literal["part", "new", "own"] = "part",
    changes: int | None = None,
    work: Literal["", "scan", "make", "heavy"] = "",
) -> None:
    operation = Operation(tuple(faults.split()), gives, changes, work)
    OPERATIONS.update(dict.fromkeys(names.split(), operation))


# Ints. `div` and `mod` round down. `min` and `max` take two or more, and `int` takes a bool.
_add("add sub mul", "overflow")
_add("div mod ceil_div round_div", "division_by_zero")
_add("neg abs sign min max clamp int")
_add("isqrt", "domain")
_add("pow", "domain overflow")
_add("scale", "division_by_zero overflow")
_add("compound", "division_by_zero domain overflow", work="heavy")

# Logic. `and` and `or` take two or more; they and `choose(test, yes, no)` skip what they do not
# need. `choose` never gives a bool, and neither of its values is absent.
_add("lt le gt ge not and or choose")

# These compare lists, maps and records only for a target with `deep_equality`. The arguments of
# `contains` are the item, then the list.
_add("eq ne contains count index", work="scan")
_add("remove", "index", changes=0, work="scan")

# Rows. `position` gives a row as an int, `id` its id, and `rows` all of its table's.
_add("position id")
_add("rows", gives="new", work="make")

# Records. `record` takes every field in the order declared; `field` has the name as its label.
_add("record field")

# Lists and maps. `entry(map, row)` also reads a column. `unfilled(n)` is room for n cells. `copy`
# is of a flat list, `least` and `greatest` are `min` and `max` of a list, and `unique` is of
# scalars. `unique_by(xs, keys)` keeps the first item of each text key. `range_stop(a, b)` gives b
# once it has checked the length of `range(a, b)`. `extend` may be given the list itself.
_add("list", "limit", "new")
_add("unfilled", gives="own")
_add("len entry")
_add("item first last", "index")
_add("any all", work="scan")
_add("sum", "overflow", work="scan")
_add("least greatest argmin argmax", "index", work="scan")
_add("copy sorted reversed unique unique_by slice", gives="new", work="make")
_add("sort_by", "domain", "new", work="make")
_add("range repeat concat", "limit", "new", work="make")
_add("range_stop", "limit")
_add("push", "limit", changes=0)
_add("insert", "index limit", changes=0, work="scan")
_add("extend", "limit", changes=0, work="make")
_add("take", "index", "own", changes=0, work="scan")
_add("pop", "index", "own", changes=0)
_add("clear", changes=0)

# Text, whose limit is in code points. `format` joins any number of texts and ints, with no limit.
# `quoted` and `row_json` give JSON; `list_json`, of ints, bools or rows, needs `writes_lists`.
_add("concat_text join", "limit", work="make")
_add("format bool_text quoted row_json")
_add("list_json", work="scan")

# Draws. `weighted` has the ids of its rows as a second argument in a probed build, and `bag` takes
# the items, then the store. `stream_position` has no arguments.
_add("roll chance", "domain")
_add("pick", "index")
_add("weighted", "domain", work="make")
_add("shuffle", gives="new", work="make")
_add("bag", "index", "own", changes=1, work="make")
_add("stream_position")

# Actions, events and questions, with their name as the label. `argument(it, position)` reads one
# of the arguments that made it, from 0. A question's are its seat, which `seat_of` reads of any
# question, then its `with` values. `is_event(it, name, ...)` tests an event's or a question's name.
_add("action event question argument seat_of is_event")
_add("emit", "limit", changes=0)

# `param` reads the one in its label. `metrics` starts empty, `measure(metrics, name, value)` adds
# an int or a bool to it, and `unmeasured(metrics, name)` a metric whose `when` fails.
_add("param metrics")
_add("measure unmeasured", changes=0)

# Reals are only shown, so the code of their faults never is. `finite` gives its argument if it is,
# and `shown_real` rounds it for players. `neg` takes reals too. `attempt(call, fallback)` gives
# the fallback if the Call, whose arguments cannot fault, does.
_add("widen real_add real_sub real_mul real_abs real_min real_max real_clamp real_sin real_cos")
_add("finite real_div real_sqrt real_exp real_log real_pow", "domain")
_add("shown_real attempt")

# Gives its argument, and then ticks as a Tick does.
_add("ticked")

# Only in observed and probed builds: a tuple, the value of JSON text, and a real as JSON.
_add("tuple parsed real_json")
