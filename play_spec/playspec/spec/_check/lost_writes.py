"""Warns where code changes a copy of state, as if it were the state, and never stores it back."""

from collections.abc import Iterator

from .._analysis import code_of, place_root, walk
from .._model import code as c
from .._model.spec import CheckedSpec
from .._model.types import BOOL, INT, TEXT, RecordType
from .._report import Report
from .effects import CHANGES, EMITS

_SECTIONS = ("setup", "verbs", "otherwise", "rules", "functions", "columns")


def warn_of_lost_writes(spec: CheckedSpec, report: Report) -> None:
    warned = {warning.at for warning in report.warnings}
    for owner, roots in code_of(spec, _SECTIONS).items():
        function = spec.functions.get(owner.name) if owner.section == "functions" else None
        if function and function.returns and not _acts(spec, function.name):
            continue  # It only answers a question, such as what a move would do.
        for copy, change in _lost_in(spec, roots):
            if change.at not in warned:
                warned.add(change.at)
                source = place_root(copy.value)
                assert isinstance(source, c.StateRef)
                message = f"this changes '{copy.name}', a copy of state that is never stored back"
                hint = (
                    f"a 'let' holds a copy: change '{source.name}' itself, or store the copy back"
                )
                report.warn(change.at, message, hint)


def _lost_in(spec: CheckedSpec, roots: object) -> Iterator[tuple[c.Let, c.Statement]]:
    """Each copy that is lost, with the first line that changes a part of it."""
    copies: dict[str, c.Let] = {}
    changes: dict[int, tuple[c.Let, c.Statement]] = {}
    kept: set[int] = set()
    parts: set[int] = set()
    line: c.Statement | None = None
    for node in walk(roots):
        if isinstance(node, c.Statement):
            line = node
        if isinstance(node, c.FieldOf | c.ItemOf | c.EntryOf):
            parts.add(id(node.field_values()[1]))
        if isinstance(node, c.Let):
            copies.pop(node.name, None)
            if isinstance(place_root(node.value), c.StateRef):
                copies[node.name] = node
        if (name := _changed_local(node)) in copies and line:
            changes.setdefault(id(copies[name]), (copies[name], line))
            parts.add(id(getattr(node, "target", None)))
        kept.update(id(it) for it in copies.values() if _stores(spec, node, it))
        # A changed list or map that is read whole is a sketch, such as a board with a move tried.
        is_record = isinstance(getattr(node, "type", None), RecordType)
        if isinstance(node, c.LocalRef) and id(node) not in parts and not is_record:
            kept.update({id(copies.get(node.name))} & changes.keys())
    return (lost for key, lost in changes.items() if key not in kept)


def _changed_local(node: object) -> str:
    match node:
        case c.Assign(target=c.LocalRef()) | c.ListMethod(method="pop" | "take"):
            return ""  # A new value for the name, or a look at what would come next.
        case c.Assign(target=target) | c.ListMethod(target=target):
            root = place_root(target)
            return root.name if isinstance(root, c.LocalRef) else ""
    return ""


def _stores(spec: CheckedSpec, node: object, copy: c.Let) -> bool:
    """Whether this hands the copy on, or writes something of it to where it came from."""
    values: tuple[c.Expr | None, ...]
    match node:
        case c.Assign(target=target, value=value):
            values = (value,)
        case c.ListMethod(target=target, args=values):
            pass
        case c.Return(value=value) | c.Let(value=value):
            return _holds(value, copy)
        case c.FunctionCall(name=name, args=args):
            return _acts(spec, name) and any(_holds(it, copy) for it in args)
        case c.ColumnCall(args=args) | c.Ask(args=args):
            return any(_holds(it, copy) for it in args)
        case c.Emit(event=event, args=args):
            return any(it.on == event for it in spec.rules) and any(_holds(it, copy) for it in args)
        case _:
            return False
    if place_root(target) == place_root(copy.value):
        return any(isinstance(it, c.LocalRef) and it.name == copy.name for it in walk(values))
    return any(_holds(it, copy) for it in values)


def _holds(value: c.Expr | None, copy: c.Let) -> bool:
    """Whether the value may hold the copy, or a list or record in it."""
    mentions = any(isinstance(it, c.LocalRef) and it.name == copy.name for it in walk(value))
    return mentions and value is not None and value.type not in (INT, BOOL, TEXT)


def _acts(spec: CheckedSpec, function: str) -> bool:
    effects = spec.functions[function].effects
    return any(getattr(effects, it) for it in (CHANGES, EMITS))
