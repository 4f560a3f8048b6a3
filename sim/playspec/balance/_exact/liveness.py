"""Which state can still matter when a step ends, and which state a verb overwrites unread."""

from typing import NamedTuple, assert_never

from playspec.balance._exact.uses import Uses
from playspec.spec._shared import Owner, code as c, routine_called, walk

_NOTHING: frozenset[str] = frozenset()


class _Access(NamedTuple):
    """What may be read before it is set, and what is surely set."""

    reads: frozenset[str] = _NOTHING
    sets: frozenset[str] = _NOTHING


class Liveness:
    """Adding to a number or a list is no read of it: only an overflow could tell."""

    def __init__(self, uses: Uses) -> None:
        spec = uses.spec
        self._heard = uses.heard
        self._routines: dict[Owner, _Access] = {}
        for routine in uses.analysis.routines:
            if routine in uses.running:
                self._routines[routine] = self._routine(routine, uses.analysis.code[routine])
        live: set[str] = set()
        settling = {name for name, it in spec.resources.items() if it.min or it.max}
        for owner in uses.roots:
            if owner.role != "step":
                live |= self._reads(uses.analysis.code[owner])
            elif owner.section not in ("setup", "verbs", "rules"):
                settling |= self._reads(uses.analysis.code[owner])
        for rule in spec.rules:
            settling |= self._reads(rule.when) | self._block(rule.body).reads
        verbs = {name: self._block(verb.body) for name, verb in spec.verbs.items()}
        for access in verbs.values():
            live |= access.reads | (settling - access.sets)
        self.live = live
        self.overwritten = {name: (it.sets - it.reads) & live for name, it in verbs.items()}

    def _routine(self, routine: Owner, code: tuple[c.Block, ...]) -> _Access:
        if routine.section == "functions":
            return self._block(code[0])
        if routine.section == "columns":
            return _Access(_NOTHING.union(*(self._block(body).reads for body in code)))
        return _Access(self._reads(code))

    def _reads(self, code: object) -> frozenset[str]:
        names: set[str] = set()
        for node in walk(code):
            if isinstance(node, c.StateRef):
                names.add(node.name)
            elif routine := routine_called(node):
                names |= self._routines[routine].reads
        return frozenset(names)

    def _block(self, block: c.Block) -> _Access:
        reads, sets = _NOTHING, _NOTHING
        surely_set = None
        for statement in block:
            access = self._statement(statement)
            reads |= access.reads - sets
            if surely_set is None and any(isinstance(it, c.Return) for it in walk(statement)):
                surely_set = sets
            sets |= access.sets
        return _Access(reads, sets if surely_set is None else surely_set)

    def _statement(self, statement: c.Statement) -> _Access:
        match c.known(statement):
            case c.Assign(target=c.StateRef(name=name), operator="=", value=value):
                return _Access(self._reads(value), frozenset([name]))
            case c.Assign(target=c.StateRef(), operator="+=" | "-=", value=value):
                return _Access(self._reads(value))
            case c.Perform(call=c.ListMethod(target=c.StateRef(name=name), method="clear")):
                return _Access(sets=frozenset([name]))
            case c.Perform(call=c.ListMethod(_, c.StateRef(), "push" | "extend", args)):
                return _Access(self._reads(args))
            case c.Perform(call=c.FunctionCall(name=name) as call):
                return _Access(self._reads(call), self._routines[Owner("functions", name)].sets)
            case c.Emit(event=event, args=args) if event not in self._heard:
                return _Access(self._reads(tuple(a for a in args if type(a) is not c.StateRef)))
            case c.If(branches=branches, otherwise=otherwise):
                ways = [self._block(it) for it in (*(it.body for it in branches), otherwise)]
                tested = self._reads(tuple(it.condition for it in branches))
                sets = frozenset.intersection(*(it.sets for it in ways))
                return _Access(tested.union(*(it.reads for it in ways)), sets)
            case c.For(source=source, body=body):
                return _Access(self._reads(source) | self._block(body).reads)
            case c.While(condition=condition, limit=limit, body=body):
                return _Access(self._reads((condition, limit)) | self._block(body).reads)
            case c.Let() | c.Assign() | c.Perform() | c.Emit() | c.Ask() | c.Return():
                return _Access(self._reads(statement))
            case c.Break() | c.Continue() | c.Choose() | c.HandOver():
                return _Access(self._reads(statement))
            case _ as other:
                assert_never(other)
