"""Small specs for the simulator's tests."""

from functools import cache

from playspec.spec import load
from playspec.spec._load import load_data
from support.paths import EXAMPLES


@cache
def example(name):
    return load(EXAMPLES / name)


def spec_of(**sections):
    return load_data({"spec_version": 1, "id": "test", "verbs": {}, **sections})


def spec_doing(*lines, **sections):
    """A spec with the int `n` and one verb, `go`, that runs these lines."""
    state = {"n": "int", **sections.pop("state", {})}
    return spec_of(state=state, verbs={"go": {"do": list(lines)}}, **sections)
