"""The checked spec."""

import json
import pickle
from collections.abc import Callable, Mapping
from typing import Any

from .._errors import Problem
from .._limits import deep_recursion
from .._sources import Location, Sources
from . import sections as s
from .code import Block, Formula
from .frozen import Frozen


class Spec:
    """A loaded spec, for handing to `Game`."""

    id: str
    title: str
    version: int


class CheckedSpec(Frozen, Spec):
    """What a Spec holds for playspec's own use. Nothing in it may be changed.

    Mappings are in ASCII order of their names; `constants` is in dependency order. With
    players, `metrics` ends in `wins.N` and `score.N`.
    """

    id: str
    title: str
    version: int
    params: Mapping[str, s.Param]
    presets: Mapping[str, s.Settings]
    tables: Mapping[str, s.Table]
    records: Mapping[str, s.Record]
    state: Mapping[str, s.Variable]
    resources: Mapping[str, s.Variable]
    derived: Mapping[str, s.Derived]
    functions: Mapping[str, s.Function]
    constants: tuple[s.Constant, ...]
    seed: int
    streams: tuple[str, ...]
    setup: Block
    verbs: Mapping[str, s.Verb]
    rules: tuple[s.Rule, ...]
    goals: tuple[s.Goal, ...]
    invariants: Mapping[str, s.Invariant]
    feedback: Mapping[str, s.Feedback]
    policies: Mapping[str, s.Policy]
    digest: Mapping[str, Formula]
    metrics: Mapping[str, s.Metric]
    targets: tuple[s.Target, ...]
    scenarios: tuple[s.Scenario, ...]
    checks: Mapping[str, s.Check]
    perceived: Mapping[str, s.Perceived]
    view: s.View | None
    retired: tuple[str, ...]
    migrations: tuple[s.Migration, ...]
    flattened: Mapping[str, Any]
    sources: Sources
    warnings: tuple[Problem, ...]
    edited: bool = False
    players: s.Players | None = None
    has_questions: bool = False
    search: s.Search | None = None

    @property
    def questions(self) -> Mapping[str, s.Question]:
        """Those of `verbs` that are questions."""
        return {name: verb.question for name, verb in self.verbs.items() if verb.question}

    @property
    def variables(self) -> Mapping[str, s.Variable]:
        """State fields and resources together."""
        return dict(sorted({**self.state, **self.resources}.items()))

    @property
    def path(self) -> str:
        """The root file's key in `files`."""
        return self.sources.root

    @property
    def paths(self) -> tuple[str, ...]:
        """Every file that the spec came from, as a normalised POSIX path."""
        return tuple(self.sources.files)

    @property
    def files(self) -> Mapping[str, str]:
        """The JSON that a host loads, by path.

        A spec that is edited, or has sheets or `.play` files, gives one file that says it all.
        """
        if self.edited or not self.sources.is_json:
            return {self.path: json.dumps(self.flattened, ensure_ascii=False)}
        return {path: text for path, text in self.sources.files.items() if isinstance(text, str)}

    def locate(self, at: str) -> Location:
        """Where a pointer leads in the real files; for a missing value, its nearest parent."""
        return self.sources.locate(at)

    def problem(self, at: str, message: str, hint: str | None = None) -> Problem:
        """A problem placed at a pointer, for errors that show only after loading."""
        return self.locate(at).problem(at, message, hint)

    def __hash__(self) -> int:
        return id(self)

    def __eq__(self, other: object) -> bool:
        return self is other

    def __repr__(self) -> str:
        return f"<Spec {self.id} from {self.path}>"

    def __reduce__(self) -> tuple[Callable[[bytes], "CheckedSpec"], tuple[bytes]]:
        with deep_recursion():
            return _unpickle, (pickle.dumps(self.field_values()),)


def _unpickle(data: bytes) -> CheckedSpec:
    return CheckedSpec(*pickle.loads(data))
