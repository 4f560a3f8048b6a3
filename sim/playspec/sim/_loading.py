"""Runs generated source, to get its Blueprint."""

import __future__

import ast
import re
from collections.abc import Mapping
from typing import Any

from playspec.sim._compiler.module import Module
from playspec.sim._namespace import runtime_names
from playspec.sim._runtime.rules import Blueprint
from playspec.spec._limits import deep_recursion

# Python's time to compile one scope grows with the square of the functions in it.
MAX_FUNCTIONS_IN_A_SCOPE = 1000
_STATEMENTS_AT_A_TIME = 100
_FUTURE = __future__.annotations.compiler_flag


def load_blueprint(module: Module, name: str) -> Blueprint:
    namespace = {**runtime_names(), "__name__": __name__}
    source: str | ast.Module = f"{module.build}\n{module.description}\n"
    filename = f"<playspec {name}>"
    with deep_recursion():
        if module.build.count("\n    def ") > MAX_FUNCTIONS_IN_A_SCOPE:
            source = _with_globals(f"{source}", filename, namespace)
        exec(compile(source, filename, "exec", _FUTURE), namespace)
    blueprint: Blueprint = namespace["BLUEPRINT"]
    return blueprint


def _with_globals(source: str, filename: str, namespace: dict[str, Any]) -> ast.Module:
    """Makes `build` run its body as a fresh module, which can be compiled a piece at a time."""
    tree = ast.parse(re.sub(r"(?m)^( +)nonlocal ", r"\1global ", source))
    build = tree.body[0]
    assert isinstance(build, ast.FunctionDef)
    *body, result = build.body
    assert isinstance(result, ast.Return) and result.value is not None
    starts = range(0, len(body), _STATEMENTS_AT_A_TIME)
    pieces = [ast.Module(body[start : start + _STATEMENTS_AT_A_TIME], []) for start in starts]
    codes = [compile(piece, filename, "exec", _FUTURE) for piece in pieces]
    rules = compile(ast.Expression(result.value), filename, "eval", _FUTURE)

    def run(arguments: Mapping[str, Any]) -> Any:
        variables = {**namespace, **arguments}
        for code in codes:
            exec(code, variables)
        return eval(rules, variables)

    namespace["_run_build"] = run
    build.body = ast.parse("return _run_build(locals())").body
    return tree
