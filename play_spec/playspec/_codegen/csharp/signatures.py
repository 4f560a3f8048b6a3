"""The types that C# wants of an operation's arguments. `ir.most_decided` says how they differ."""

from playspec._codegen import ir
from playspec.spec._shared import types as t

_FIXED: dict[str, ir.Type] = {"bool": t.BOOL, "text": t.TEXT}
_FIXED |= {f"[{name}]": ir.list_of(it) for name, it in _FIXED.items()}

# The result comes first. The last argument may repeat, and `-` is whatever it is given.
_SIGNATURES = {
    name: patterns.split()
    for names, patterns in {
        "item first last pop take entry pick": "T [T] -",
        "copy sorted reversed unique unique_by slice sort_by shuffle": "[T] [T] -",
        "concat": "[T] [T]",
        "extend": "- [T]",
        "bag": "T [T]",
        "repeat": "[T] T -",
        "list": "[T] T",
        "push remove count index": "- [T] T",
        "insert": "- [T] - T",
        "contains": "- T [T]",
        "eq ne lt le gt ge": "- T",
        "choose": "T bool T",
        "ticked": "T T",
        "not and or": "- bool",
        "any all": "- [bool]",
        "join": "- [text] text",
        "concat_text": "- text",
    }.items()
    for name in names.split()
}


def wanted_types(op: ir.Op) -> list[ir.Type]:
    result, *patterns = _SIGNATURES.get(op.name, ("-", "-"))
    patterns += patterns[-1:] * (len(op.args) - len(patterns))
    pairs = list(zip(patterns, (it.type for it in op.args), strict=False))
    items = [
        it if pattern == "T" else ir.item_type(it)
        for pattern, it in ((result, op.type), *pairs)
        if pattern == "T" or (pattern == "[T]" and isinstance(it, t.ListType | t.MapType))
    ]
    item = ir.most_decided(items)
    wanted = _FIXED | {"T": item, "[T]": ir.list_of(item)}
    return [wanted.get(pattern, it) for pattern, it in pairs]
