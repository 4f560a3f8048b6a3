"""From a checked spec to a machine: compiles once, and binds params."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from playspec._codegen import Options
from playspec._codegen.python import write_module
from playspec.sim._bots import BotMachine
from playspec.sim._chance import Source, SourcedStream
from playspec.sim._loading import load_blueprint
from playspec.sim._namespace import runtime_names
from playspec.sim._observer import Observer
from playspec.sim._runtime.draws import Dealer
from playspec.sim._runtime.errors import Fault, GaveUp, SettingError
from playspec.sim._runtime.machine import CompiledMachine
from playspec.sim._runtime.rules import Blueprint
from playspec.sim._runtime.settings import all_params
from playspec.sim._sizes import Sizes
from playspec.sim._table_checks import ChecksFailed, failed_checks
from playspec.spec import Problem, SpecError
from playspec.spec._shared import CheckedSpec, Metric

__all__ = ["CompiledMachine", "bind", "blueprint_of", "check_bindings", "reachable_lines"]


class _Program(NamedTuple):
    blueprint: Blueprint
    lines: list[str]


_programs: WeakKeyDictionary[CheckedSpec, dict[Options, _Program]] = WeakKeyDictionary()


def _program(spec: CheckedSpec, options: Options) -> _Program:
    built = _programs.setdefault(spec, {})
    if options not in built:
        module = write_module(spec, options, runtime_names())
        built[options] = _Program(load_blueprint(module, spec.id), module.lines)
    return built[options]


def blueprint_of(spec: CheckedSpec, observed: bool = False) -> Blueprint:
    return _program(spec, Options(observed=observed)).blueprint


def reachable_lines(spec: CheckedSpec) -> list[str]:
    """Every pointer that `Observer.line` can report, but for those in scenarios."""
    return _program(spec, Options(observed=True)).lines


def spec_error(spec: CheckedSpec, error: SettingError) -> SpecError:
    # A bad seed has no place in the spec.
    return SpecError([spec.problem(error.at, str(error)) if error.at else Problem(str(error))])


@contextmanager
def settings_checked(spec: CheckedSpec) -> Iterator[None]:
    """Turns a bad seed, param, preset or policy into a SpecError."""
    try:
        yield
    except SettingError as error:
        raise spec_error(spec, error) from None


def bind(
    spec: CheckedSpec,
    params: Mapping[str, Any] | None = None,
    preset: str | None = None,
    *,
    source: Source | None = None,
    observer: Observer | None = None,
    probed: bool = False,
    dealer: Dealer | None = None,
    bots: bool = True,
) -> CompiledMachine:
    """A machine that is yet to `start`. Raises SpecError for a bad param or a faulty constant.

    A `probed` machine also has the code of the spec's scenarios, targets and view. Without `bots`,
    it plays only what Python can play alone.
    """
    blueprint = _program(spec, Options(observed=observer is not None, probed=probed)).blueprint
    wrap = partial(SourcedStream, source=source) if source else dealer.wrap if dealer else None
    with _binding(spec, params, preset):
        values = all_params(blueprint, params, preset)
        Sizes(spec, values).check()
        if spec.checks and (failed := failed_checks(spec, values, _under(params, preset))):
            raise ChecksFailed(failed)
        if not bots:
            return CompiledMachine(blueprint, values, wrap, observer)
        machine = BotMachine(blueprint, values, wrap, observer)
        machine.spec = spec
        return machine


def seats_of(
    spec: CheckedSpec, params: Mapping[str, Any] | None = None, preset: str | None = None
) -> int:
    """How many seats these settings give. Raises SpecError."""
    return bind(spec, params, preset).seats if spec.players else 1


def metrics_of(
    spec: CheckedSpec, params: Mapping[str, Any] | None = None, preset: str | None = None
) -> Mapping[str, Metric]:
    """What a machine's `metrics` names under these settings, in order. Raises SpecError."""
    if not any(it.loop or it.per_seat for it in spec.metrics.values()):
        return spec.metrics
    with _binding(spec, params, preset):
        return dict(Sizes(spec, bind(spec, params, preset).params).metrics())


@contextmanager
def _binding(
    spec: CheckedSpec, params: Mapping[str, Any] | None, preset: str | None
) -> Iterator[None]:
    try:
        with settings_checked(spec):
            yield
    except (Fault, GaveUp) as error:
        cause = f"the fault {error.code}" if isinstance(error, Fault) else error.reason
        message = f"a start value or cell cannot be computed{_under(params, preset)}: {cause}"
        raise SpecError([spec.problem(error.at, message)]) from error


def _under(params: Mapping[str, Any] | None, preset: str | None) -> str:
    return f" under the preset {preset!r}" if preset else " with these params" * bool(params)


def check_bindings(spec: CheckedSpec) -> None:
    """Binds the default params and every preset. Raises SpecError."""
    for preset in (None, *spec.presets):
        bind(spec, preset=preset)
