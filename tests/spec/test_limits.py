"""Up to the limits everything loads, past them there is one clear error, and chains have none."""

import pickle
import sys

import pytest

from support.loading import errors_of, spec_of


def value(expression):
    return {"digest": {"x": expression}}


def nested_blocks(depth, innermost="return"):
    return {
        "setup": [f"{' ' * level}if true:" for level in range(depth)] + [" " * depth + innermost]
    }


def nested_records(depth):
    return {"records": {f"R{n}": [f"x: R{n + 1}"] * (n + 1 < depth) for n in range(depth)}}


NESTED = {
    "parentheses": lambda n: value("(1 + " * n + "1" + ")" * n),
    "calls": lambda n: value("abs(" * n + "1" + ")" * n),
    "lists": lambda n: value("[" * n + "1" + "]" * n),
    "not": lambda n: value("not " * n + "true"),
    "cells": lambda n: {
        "tables": {"T": {"columns": {"next": "T"}, "rows": [{"id": "a", "next": "a"}]}},
        **value("T.a" + ".next" * (n - 1)),
    },
    "fors": lambda n: value("[1" + "".join(f" for x{i} in [1]" for i in range(n + 1)) + "]"),
    "blocks": nested_blocks,
    "types": lambda n: {"state": {"x": "[" * n + "int" + "]" * n}},
    "records": nested_records,
    "inferred types": lambda n: {
        "setup": ["let x0 = 0", *(f"let x{i + 1} = [x{i}]" for i in range(n))]
    },
}


@pytest.mark.parametrize("kind", NESTED)
def test_nesting_ends_at_100(kind):
    assert spec_of(**NESTED[kind](100)).id == "game"
    [error] = errors_of(**NESTED[kind](101))
    assert "100 deep" in error.message
    assert "100 deep" in errors_of(**NESTED[kind](1500))[0].message


def test_the_deepest_spec_loads_and_pickles_and_the_stack_limit_is_put_back():
    limit = sys.getrecursionlimit()
    expression = "true"
    for _ in range(100):
        expression = f"false or true and not 0 < 1 + 2 * int({expression}) if true else false"
    spec = spec_of(**nested_blocks(100, f"let x = {expression}"))
    assert pickle.loads(pickle.dumps(spec)).flattened == spec.flattened
    assert sys.getrecursionlimit() == limit


def test_json_nests_100_deep_through_the_recursive_part_of_the_schema():
    def view(innermost):
        for _ in range(48):
            innermost = {"type": "panel", "widgets": [innermost]}
        return {"view": {"widgets": [innermost]}}

    assert spec_of(**view({"type": "log"})).view
    [error] = errors_of(**view({"type": "panel", "widgets": []}))
    assert "100 deep" in error.message


def test_flat_chains_stay_flat():
    spec = spec_of(
        digest={"sum": " + ".join(["1"] * 2000), "pick": "1 if false else " * 2000 + "0"},
        setup=["if false: return", *["elif false: return"] * 1000],
    )
    assert len(spec.digest["sum"].expr.rest) == 1999
    assert len(spec.digest["pick"].expr.branches) == 2000
    assert len(spec.setup[0].branches) == 1001


def test_effects_and_types_travel_down_long_chains():
    length = 3000
    functions = {f"f{n}": {"do": f"f{n + 1}()"} for n in range(length)}
    derived = {f"d{n}": f"d{n + 1}" for n in range(length)}
    spec = spec_of(
        state={"flag": "bool"},
        functions=functions | {f"f{length}": {"do": "flag = true"}},
        derived=derived | {f"d{length}": "flag"},
    )
    assert spec.functions["f0"].effects.changes
    assert str(spec.derived["d0"].value.expr.type) == "bool"

    [error] = errors_of(derived=derived | {f"d{length}": "d0"})
    assert "cycle d0 -> d1" in error.message
    assert len(error.message) < 200


def test_a_flood_of_errors_is_cut_short():
    errors = errors_of(digest={"x": "nope + " * 6000 + "1"})
    assert len(errors) == 5001
    assert errors[-1].message == "the check stopped after 5,000 errors"
