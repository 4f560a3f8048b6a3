"""Writes blocks. Each statement form gives its lines and the scope that follows it."""

from dataclasses import dataclass, replace

from .expressions import MULTIPLY, Expressions
from .world import Power, item_type, map_types


@dataclass(frozen=True)
class Place:
    """Something to change, and the conditions under which its indexes are in range."""

    text: str
    type: str
    guards: tuple[str, ...] = ()


class Blocks:
    def __init__(self, choices, world):
        self.choices = choices
        self.world = world
        self.write = Expressions(choices, world)

    def block(self, scope, most=3, depth=2, fewest=1, last=None):
        """Up to `most` statements, then the lines that `last` gives for the scope they leave."""
        outer, lines = len(scope.locals), []
        for _ in range(self.choices.between(fewest, most)):
            more, scope = self._statement(scope, depth)
            lines += more
        for local in scope.locals[outer:]:
            lines += self._report(local, scope)
        if last:
            return lines + last(scope)
        return lines or [self._let_line(scope)[0]]

    def body(self, scope, most=3):
        """The whole block of a function or a column."""
        return self.block(scope, most, last=self._return if scope.returns else None)

    def show(self, scope):
        """Emits a few computed values, which tests expressions without changing the game."""
        kinds = ["int", "int", self.choices.pick(["bool", "text"]), self.write.any_type()]
        lines = [f"emit {self.world.reports[k]}({self.write.computed(k, scope)})" for k in kinds]
        if self.choices.chance(40):
            # Late, so that the fault does not cut the run short.
            event = self.world.reports["int"]
            lines.append(f"if steps > 7: emit {event}({self.write.hazard(scope)})")
        return lines

    def _report(self, local, scope):
        """Emits a local, since otherwise a wrong value in it might never show."""
        event = self.world.reports.get(local.type)
        if event in scope.events and self.choices.chance(75):
            return [f"emit {event}({local.name})"]
        return []

    def _statement(self, scope, depth):
        changes, nests = scope.power == Power.CHANGES, depth > 0
        form = self.choices.weighted(
            (12, self._change),
            (4, self._let),
            (3, self._copy_and_change),
            (3 * nests, self._if),
            (3 * nests, self._for),
            (1 * nests, self._while),
            (4 * changes, self._perform),
            (2 * bool(scope.events), self._emit),
            (6 * bool(scope.asks), self._ask),
            (1 + 5 * scope.in_loop, self._leave),
            (5 * scope.in_policy, self._choose),
        )
        if nests and self.choices.chance(2):
            form = self.choices.pick([self._deep_nest, self._long_chain])
        return form(scope, depth - 1)

    def _deep_nest(self, scope, depth):
        """More levels than Python can nest, so a compiler must move the block elsewhere."""
        kinds = self.choices.pick([["if"], ["for"], ["for", "if"]])
        lines = self.block(replace(scope, in_loop=scope.in_loop or "for" in kinds), 2, depth)
        for level in range(22):
            loops = kinds[level % len(kinds)] == "for"
            header = f"for level{depth}_{level} in range(1)" if loops else "if true"
            lines = self._under(header, lines)
        return lines, scope

    def _long_chain(self, scope, depth):
        subject, lines = self.write.of("int", scope, 0, MULTIPLY), []
        bodies = [self.block(scope, 1, 0) for _ in range(2)]
        for rest in range(14):
            header = f"{'elif' if rest else 'if'} {subject} % 15 == {rest}"
            lines += self._under(header, bodies[rest % 2])
        return lines + self._under("else", self.block(scope, 1, depth)), scope

    def _value(self, kind, scope):
        """A whole right side, where a call that stands alone may be, and its guards."""
        if self.choices.chance(35):
            routines = [r for r in self.world.callable(scope) if r.returns == kind]
            if routines:
                return self.write.call(self.choices.pick(routines), scope), ()
        lists = [root for root in self._roots(scope) if item_type(root.type) == kind]
        if lists and self.choices.chance(25):
            root = self.choices.pick(lists)
            if root.power > Power.CONSTANT and self.choices.chance(35):
                stream = self.choices.pick(self.world.streams)
                items = f"{self.write.short(root.type, scope)} + [{self.write.of(kind, scope, 0)}]"
                return f"{stream}.bag({root.name}, {items})", ()
            method = self.choices.pick(["pop()", "take(0)", f"take(len({root.name}) - 1)"])
            return f"{root.name}.{method}", (f"len({root.name}) > 0",)
        return self.write.given(kind, scope), ()

    def _let_line(self, scope):
        kind = self.write.any_type()
        value, guards = self._value(kind, scope)
        if guards and not self.write.risky():
            value = self.write.of(kind, scope)
        name, scope = scope.declare(self.choices, kind, changeable=True)
        annotation = f": {kind}" if value == "[]" or self.choices.chance(20) else ""
        return f"let {name}{annotation} = {value}", scope

    def _let(self, scope, _):
        line, scope = self._let_line(scope)
        return [line], scope

    def _copy_and_change(self, scope, depth):
        """Copies a list, record or map, then changes the copy or where it came from."""
        roots = [root for root in self._roots(scope) if self.world.is_compound(root.type)]
        if not roots:
            return self._let(scope, depth)
        root = self.choices.pick(roots)
        value = root.name if self.choices.chance(50) else self.write.of(root.type, scope, 1)
        name, scope = scope.declare(self.choices, root.type, changeable=True)
        changed = self.choices.pick([root, scope.locals[-1]])
        return [f"let {name} = {value}", *self._change_within(changed, scope)], scope

    def _roots(self, scope):
        return [
            value
            for value in self.world.visible(scope)
            if value.changeable and (value.power == Power.CONSTANT or scope.power == Power.CHANGES)
        ]

    def _change(self, scope, depth):
        roots = self._roots(scope)
        if roots := roots + [root for root in roots if item_type(root.type)]:
            return self._change_within(self.choices.pick(roots), scope), scope
        return self._let(scope, depth)

    def _change_within(self, root, scope):
        place = Place(root.name, root.type)
        while self.world.is_compound(place.type):
            if self.choices.chance(65 if item_type(place.type) else 25):
                break
            place = self._inside(place, scope.without_draws())
        if item_type(place.type) and self.choices.chance(70):
            line, guards = self._list_method(place, scope)
        else:
            line, guards = self._assignment(place, scope)
        guards = () if self.write.risky() else place.guards + guards
        return self._under(f"if {' and '.join(guards)}", [line]) if guards else [line]

    def _inside(self, place, scope):
        if item := item_type(place.type):
            length = f"len({place.text})"
            index = self.choices.pick(["0", f"{length} - 1", None])
            index = index or f"{self.write.of('int', scope, 0, MULTIPLY)} % {length}"
            return Place(f"{place.text}[{index}]", item, (*place.guards, f"{length} > 0"))
        if types := map_types(place.type):
            return Place(
                f"{place.text}[{self.write.of(types[0], scope, 0)}]", types[1], place.guards
            )
        name, kind = self.choices.pick([*self.world.members[place.type].items()])
        return Place(f"{place.text}.{name}", kind, place.guards)

    def _assignment(self, place, scope):
        if place.type == "text" and self.choices.chance(30):
            return f"{place.text} += text({self.write.of('int', scope, 1)})", ()
        if place.type == "int" and self.choices.chance(10):
            return f"{place.text} *= {self.write.small(scope)} - 1", ()
        operator = self.choices.pick(["=", "+=", "-="]) if place.type == "int" else "="
        value, guards = self._value(place.type, scope)
        return f"{place.text} {operator} {value}", guards

    def _list_method(self, place, scope):
        method = self.choices.pick(
            [
                "push",
                "push",
                "insert",
                "insert",
                "extend",
                "+=",
                "double",
                "take",
                "pop",
                "remove",
                "clear",
            ]
        )
        items, length = place.text, f"len({place.text})"
        match method:
            case "push":
                value, guards = self._value(item_type(place.type), scope)
                return f"{items}.push({value})", guards
            case "insert":
                index = self.choices.pick(["0", length, f"{length} // 2"])
                return f"{items}.insert({index}, {self.write.of(item_type(place.type), scope)})", ()
            case "extend":
                return f"{items}.extend({self.write.short(place.type, scope)})", ()
            case "+=":
                return f"{items} += {self.write.short(place.type, scope)}", ()
            case "double":
                return f"{items}.extend({items})", (f"{length} < 4",)
            case "take":
                return f"{items}.take({length} // 2)", (f"{length} > 0",)
            case "pop":
                return f"{items}.pop()", (f"{length} > 0",)
            case "remove":
                item = self.write.of(item_type(place.type), scope.without_draws(), 0)
                return f"{items}.remove({item})", (f"{item} in {items}",)
        return f"{items}.clear()", ()

    def _under(self, header, body):
        simple = len(body) == 1 and not body[0].startswith(("if ", "for ", "while "))
        if simple and self.choices.chance(60):
            return [f"{header}: {body[0]}"]
        return [f"{header}:", *(f"  {line}" for line in body)]

    def _if(self, scope, depth):
        lines = []
        for word in ["if", *["elif"] * self.choices.pick([0, 0, 0, 1, 2])]:
            header = f"{word} {self.write.of('bool', scope)}"
            lines += self._under(header, self.block(scope, 2, depth))
        if self.choices.chance(40):
            lines += self._under("else", self.block(scope, 2, depth))
        return lines, scope

    def _for(self, scope, depth):
        lists = [root for root in self._roots(scope) if item_type(root.type)]
        if lists and self.choices.chance(45):
            return self._for_over_what_changes(self.choices.pick(lists), scope, depth), scope
        kind = self.write.any_list_type()
        source = self.write.short(kind, scope)
        names, inner = self.write.loop_names(item_type(kind), replace(scope, in_loop=True))
        return self._under(f"for {names} in {source}", self.block(inner, 2, depth)), scope

    def _for_over_what_changes(self, root, scope, depth):
        inner = replace(scope, in_loop=True)
        names, inner = self.write.loop_names(item_type(root.type), inner, indexed=True)
        item, index = inner.locals[-2:]
        body = [f"if {index.name} > 2: break"]
        if self.choices.chance(60):
            body += self._change_within(root, inner)
        body += self.block(inner, 1, depth) + self._report(item, inner)
        return self._under(f"for {names} in {root.name}", body)

    def _while(self, scope, depth):
        counter, scope = scope.declare(self.choices, "int")
        passes = self.choices.between(1, 3)
        limit = passes if self.choices.chance(60) else f"{passes} + {self.write.small(scope)}"
        if self.write.risky():
            limit = passes - 1
        condition = f"{counter} < {passes}"
        if self.choices.chance(40):
            condition += f" and ({self.write.of('bool', scope, 1)})"
        body = [f"{counter} += 1", *self.block(replace(scope, in_loop=True), 2, depth)]
        return [f"let {counter} = 0", *self._under(f"while {condition} limit {limit}", body)], scope

    def _perform(self, scope, depth):
        if routines := [r for r in self.world.callable(scope) if r.power >= Power.DRAWS]:
            return [self.write.call(self.choices.pick(routines), scope)], scope
        return self._change(scope, depth)

    def _emit(self, scope, _):
        heard = sorted(scope.events - {*self.world.reports.values()})
        event = self.choices.pick(heard or sorted(scope.events))
        return [f"emit {event}({self.write.arguments(self.world.events[event], scope)})"], scope

    def _ask(self, scope, _):
        name = self.choices.pick(sorted(scope.asks))
        line = f"ask {name}({self.write.arguments(self.world.questions[name].given, scope)})"
        if self.world.has_players and self.choices.chance(50):
            seat = self.write.of("int", scope, 1, MULTIPLY)
            line += f" of {seat} % {'5' if self.write.risky() else 'seats'}"
        return [line], scope

    def _return(self, scope):
        if not scope.returns:
            return ["return"]
        value, guards = self._value(scope.returns, scope)
        if not guards:
            return [f"return {value}"]
        return [
            f"if {guards[0]}: return {value}",
            f"else: return {self.write.of(scope.returns, scope)}",
        ]

    def _leave(self, scope, depth):
        if scope.in_loop and self.choices.chance(75):
            lines = [self.choices.pick(["break", "continue"])]
        elif scope.in_policy and not self.write.risky():
            return self._choose(scope, depth)
        else:
            lines = self._return(scope)
        return self._under(f"if {self.write.of('bool', scope, 1)}", lines), scope

    def _choose(self, scope, _):
        verb, kinds = self.choices.pick([*self.world.verbs.items()])
        action = f"{verb}({self.write.arguments(kinds, scope.without_draws(), 0)})"
        condition = self.write.of("bool", scope, 1) if self.write.risky() else f"legal({action})"
        return self._under(f"if {condition}", [f"choose {action}"]), scope
