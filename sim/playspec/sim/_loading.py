"""Runs generated source, to get its Blueprint."""

import __future__

import re
from collections.abc import Iterator, Mapping
from typing import Any

from playspec.sim._compiler.module import Module
from playspec.sim._namespace import runtime_names
from playspec.sim._runtime.rules import Blueprint
from playspec.spec._limits import deep_recursion

# Python's time to compile one scope grows with the square of the functions in it, and its parser
# takes a hundred times the source's size in memory.
MAX_FUNCTIONS_IN_A_SCOPE = 1000
MAX_CHARS_IN_A_SCOPE = 1_000_000
_CHARS_AT_A_TIME = 100_000
_FUNCTION = "\n    def "
_FUTURE = __future__.annotations.compiler_flag


def load_blueprint(module: Module, name: str) -> Blueprint:
    namespace = {**runtime_names(), "__name__": __name__}
    build, filename = module.build, f"<playspec {name}>"
    with deep_recursion():
        if build.count(_FUNCTION) > MAX_FUNCTIONS_IN_A_SCOPE or len(build) > MAX_CHARS_IN_A_SCOPE:
            build = _with_globals(build, filename, namespace)
        exec(compile(f"{build}\n{module.description}\n", filename, "exec", _FUTURE), namespace)
    blueprint: Blueprint = namespace["BLUEPRINT"]
    return blueprint


def _with_globals(build: str, filename: str, namespace: dict[str, Any]) -> str:
    """A `build` that runs its body as a fresh module, which can be compiled a piece at a time."""
    header, colon, body = build.partition(":\n")
    body = re.sub(r"(?m)^( +)nonlocal ", r"\1global ", body)
    body, _, rules = body.rpartition("\n    return ")
    pieces = _pieces(f"\n{body}", header.count("\n"))
    codes = [compile(piece, filename, "exec", _FUTURE) for piece in pieces]
    result = compile(rules, f"{filename} rules", "eval", _FUTURE)

    def run(arguments: Mapping[str, Any]) -> Any:
        variables = {**namespace, **arguments}
        for code in codes:
            exec(code, variables)
        return eval(result, variables)

    namespace["_run_build"] = run
    # No line of the description may take the number of one that has a place in the spec.
    return f"{header}{colon}    return _run_build(locals())" + "\n" * build.count("\n")


def _pieces(body: str, lines_before: int) -> Iterator[str]:
    """Cut between functions. Each line keeps its number, by which a fault finds its place."""
    start = 0
    while start < len(body):
        end = body.find(_FUNCTION, start + _CHARS_AT_A_TIME)
        piece = body[start:] if end < 0 else body[start:end]
        yield "\n" * lines_before + f"if True:{piece}"
        start += len(piece)
        lines_before += piece.count("\n")
