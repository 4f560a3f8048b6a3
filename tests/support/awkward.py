"""A spec in which every text, name and file name would break an output that took it for code."""

import json
import re
from pathlib import Path

from support.cli import write_spec

MARKUP = '</script></title></svg><!--<script>alert(1)</script><b id="planted">]]><![CDATA[&amp;'
CODE = '""" \'\'\' \\" \\u0041 \\N{DASH} */ `${planted}` $& %s %(n)d {0} {{7*7}} $\\frac{$'
STYLES = "[/bold][link=x]a[/link] :boom: ``` | **b** ![a](b) @someone"
STEERING = "\n::error::planted\r\n##[error]planted\x1b[2J\x1b]0;t\x07\x9b\x00\u2028\u202e\uffff"
TEXT = f"=1+1 {MARKUP} {CODE} {STYLES} {STEERING} $(touch planted); ../../末😀\\"
TEMPLATE = TEXT.replace("{", "{{").replace("}", "}}")
LITERAL = "'" + re.sub(r"[\\']", r"\\\g<0>", TEXT) + "'"
COMMENT = "# " + TEXT.replace("\n", " ").replace("\r", " ")

FOLDER = "::warning::x ##[error] $(touch planted) `a` '\"<b id=planted>&;%0A,[red]=末"
FILE = "-$x$ \x1b[2J\n::error::planted.json"
# Ids and names are held to a pattern, so these are the worst that it lets through.
ID = "0..--_.__"
# Those of scenarios and targets may be any one line.
LINE = re.sub(r"[\x00-\x1f\x7f-\x9f]", "", TEXT)


def sections():
    doc = {"doc": TEXT}
    item = {"label": TEMPLATE, "icon": TEMPLATE, "text": "{row.text}", "tone": TEMPLATE, **doc}
    return {
        "id": ID,
        "title": TEXT,
        **doc,
        "params": {"class": {"value": 2, "min": 1, "max": 3, **doc}},
        "presets": {ID: {"class": 3}},
        "tables": {
            "Object": {
                "columns": {"text": "text"},
                "rows": [{"id": it, "text": TEXT, **doc} for it in ("valueOf", "None")],
                **doc,
            }
        },
        "state": {"constructor": {"type": "text", **doc}},
        "resources": {"eval": {"min": 0, **doc}},
        "derived": {"toString": {"value": f"{LITERAL} {COMMENT}", **doc}},
        "functions": {"exec": {"do": [f"eval += main.roll(1, class) {COMMENT}"], **doc}},
        "feedback": {"alert": {"args": ["said: text"], "text": TEMPLATE + "{said}", **doc}},
        "verbs": {
            "import": {
                "args": ["row in Object"],
                "requires": [{"that": "row == Object.None or steps > 0", "else": TEMPLATE}],
                "do": [
                    COMMENT,
                    f"constructor = {LITERAL} {COMMENT}",
                    "exec()",
                    "emit alert(row.text)",
                ],
                **doc,
            }
        },
        "rules": [{"id": ID, "on": "alert", "when": "said != toString", "do": "eval = 0", **doc}],
        "goals": [
            {"id": ID, "when": "eval >= 4", "won": True, **doc},
            {"id": "late", "when": "steps == 3", "won": False},
        ],
        "digest": {"text": "constructor", "list": "[toString]", "valueOf": "eval"},
        "metrics": {"won": "won", "x__y_": {"value": "eval", **doc}},
        "targets": [{"id": LINE, "metric": "won", "min": 0.99, **doc}],
        "scenarios": [
            {
                "id": LINE,
                "play": ["import(Object.None)"],
                "expect": [f"toString == {LITERAL}"],
                **doc,
            }
        ],
        "view": {
            "icon": TEXT,
            "help": TEMPLATE,
            "won": TEMPLATE,
            "widgets": [
                {"type": "stat", "label": TEMPLATE, "value": "constructor", "note": TEMPLATE},
                {
                    "type": "cards",
                    "for": "row in Object",
                    "item": {**item, "action": "import(row)"},
                },
                {"type": "log"},
            ],
        },
    }


def write_awkward(parent, **changes) -> Path:
    """Gives the spec's path. Its verbs stand in a part, whose name the spec itself chooses."""
    own = sections() | changes
    path = write_spec(Path(parent, FOLDER), **own | {"verbs": {}, "include": [FILE]})
    path.with_name(FILE).write_text(json.dumps({"verbs": own["verbs"]}, indent=1), "utf-8")
    return path
