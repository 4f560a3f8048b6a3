"""Runs generated source, to get its Blueprint."""

import __future__

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from playspec._codegen.python import HEADER, Module
from playspec.sim._namespace import runtime_names
from playspec.sim._runtime.rules import Blueprint
from playspec.spec._shared import deep_recursion

# Python's time to compile one scope grows with the square of the functions in it, and its parser
# takes a hundred times the source's size in memory.
MAX_FUNCTIONS_IN_A_SCOPE = 1000
MAX_CHARS_IN_A_SCOPE = 1_000_000
_CHARS_AT_A_TIME = 100_000
_FUTURE = __future__.annotations.compiler_flag


def load_blueprint(module: Module, name: str) -> Blueprint:
    namespace = {**runtime_names(), "__name__": __name__}
    build, filename = module.build, f"<playspec {name}>"
    with deep_recursion():
        if len(module.parts) > MAX_FUNCTIONS_IN_A_SCOPE or len(build) > MAX_CHARS_IN_A_SCOPE:
            namespace["_run_build"] = _with_globals(module, filename, namespace)
            # No line of the description may take the number of one that has a place in the spec.
            build = f"{HEADER}    return _run_build(locals())" + "\n" * build.count("\n")
        exec(compile(f"{build}\n{module.description}\n", filename, "exec", _FUTURE), namespace)
    blueprint: Blueprint = namespace["BLUEPRINT"]
    return blueprint


def _with_globals(
    module: Module, filename: str, namespace: dict[str, Any]
) -> Callable[[Mapping[str, Any]], Any]:
    """Runs the body of `build` as a fresh module, which can be compiled a piece at a time."""
    codes = [compile(piece, filename, "exec", _FUTURE) for piece in _pieces(module)]
    result = compile(module.rules, f"{filename} rules", "eval", _FUTURE)

    def run(arguments: Mapping[str, Any]) -> Any:
        variables = {**namespace, **arguments}
        for code in codes:
            exec(code, variables)
        return eval(result, variables)

    return run


def _pieces(module: Module) -> Iterator[str]:
    """Each line keeps its number, by which a fault finds its place."""
    texts, lines_before, piece = module.texts("global"), HEADER.count("\n") - 1, ""
    for count, text in enumerate(texts, 1):
        piece += text
        if len(piece) > _CHARS_AT_A_TIME or count == len(texts):
            yield "\n" * lines_before + f"if True:\n{piece}"
            lines_before += piece.count("\n")
            piece = ""
