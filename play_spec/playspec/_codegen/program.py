"""What a printer asks for, and what it is given."""

from dataclasses import dataclass
from typing import NamedTuple

from playspec._codegen.ir import Function, Var
from playspec.spec._shared import CheckedSpec, sections as s


class Target(NamedTuple):
    """What a language can do by itself, and how much one of its functions can hold.

    With `deep_equality` it compares lists and records by value, and with `writes_lists` it has
    `list_json`. Without them, the lowering writes a function for each type. `max_size` counts
    statements and the parts of their expressions; a single expression is never split.
    """

    deep_equality: bool = False
    writes_lists: bool = False
    max_depth: int = 40
    max_loops: int = 15
    max_locals: int = 1_000_000
    max_size: int | None = None


class Options(NamedTuple):
    """`readable` calls functions where speed would inline them. `observed` reports to an Observer.
    `probed` adds the code of scenarios, targets and the view.
    """

    readable: bool = False
    observed: bool = False
    probed: bool = False


class Lift(NamedTuple):
    """A migration. To run its `block`, load the fields that it `reads`, and give each `old` field
    that the save lacks what its function returns. Then keep the fields that it `writes`."""

    migration: s.Migration
    old: dict[str, tuple[Var, Function]]
    block: Function | None
    reads: list[str]
    writes: list[str]


class Seating(NamedTuple):
    """`prepare` sets `seats`, and a runtime must refuse any but 1 to 16.

    A step leaves `me` at the seat that is to move, or 0, and all that picks or takes an action
    needs it so. A runtime sets it around what one seat is shown, and after a fault in `metrics`.
    """

    seats: Var
    me: Var
    winners: Var


@dataclass
class Program:
    """A game. Binding it gives the `variables` their initial values, in order, then calls
    `prepare` and `reset`. `functions` has each after those that it calls, and `records` each after
    those that it holds.

    | `entries` | |
    |---|---|
    | prepare(), reset() | compute the constants; put the state at its start values |
    | setup(), act(action) | step 0; one step of a legal action, which gives `over` |
    | legal() | the legal actions of a run that is not over |
    | note(), check(renew) | note the invariants' values; check them and the bounds |
    | unshare() | after a shallow copy of the variables, gives the copy its own, and no events |
    | digest(), state_json(), events_json(), metrics() | read the run out |
    | frame_json(action's JSON) | what a batch hashes for a step; not in a readable build |
    | view() | its JSON, in a probed build of a spec that has one |
    | mover(), score() | with players: the seat to move; the score of `me` |
    | check_seats() | with players: checks `own` fields and `current`, and sets `me` |
    | questions_json() | with questions: the queue |

    | `tables` | by | |
    |---|---|---|
    | guards, refusals | verb | from its arguments: whether it is legal; why not, or absent |
    | policies | name | a legal action |
    | texts, sizes, seen | event | from its arguments |
    | question_texts | question | from its `with` values |
    | perceived | name | its value |
    | defaults | record | a new one |
    | derived | name | its JSON, if a view may read it; in a probed or readable build |
    | probes | pointer | in a probed build |

    `kept` is what a save holds: state and resources, `noted.NAME`, `over`, `won` and `steps`.
    So do the winners and `questions`, the queue; those two lists are only changed in place.
    `columns` has the cells of each table's column, as a map. `derived` gives each derived value.
    `lines` are the pointers that an observer can hear. Calls go at most `frames` deep.
    """

    spec: CheckedSpec
    options: Options
    records: list[str]
    variables: list[Var]
    functions: list[Function]
    entries: dict[str, Function]
    tables: dict[str, dict[str, Function]]
    kept: dict[str, Var]
    events: Var
    lifts: list[Lift]
    steady_policies: list[str]
    lines: list[str]
    seating: Seating | None
    questions: Var | None
    columns: dict[tuple[str, str], Var]
    derived: dict[str, Function]
    frames: int = 0


def sides_of(at: str) -> str:
    """The key of the probe that gives both sides of a comparison."""
    return f"{at}#sides"
