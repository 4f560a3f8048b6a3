"""Makes slightly wrong specs from the vectors and examples: in their JSON, code and raw text."""

import copy
import json
import random
import re
from functools import cache

from support.vectors import ROOT, SPEC_PATH, invalid_files, read_topics, valid_groups

SMALL_EXAMPLES = ("ashdeck", "drift_probe")
MAX_ENTRIES = 3

TOKEN = re.compile(r"'(?:[^'\\]|\\.)*'|\w+|[=!<>+*-]=|//|\s+|.", re.DOTALL)
PLAIN_WORDS = """
    let if elif else for in while limit break continue return emit choose and or not true false
    over won steps self main policy legal first random default id doc int bool text
    abs min max sum len range repeat sorted sort_by slice count index last unique join pow sqrt
    roll pick bag shuffle push pop take clear 0 1 01 1_0 1.5 1e3 9007199254740992 [] [[]] '' 'a'
    ( ) [ ] { } {{ }} , . : = == != < + - * / // % += -= # ' " \\ && ; _ é （ True
"""
SPACES = [" ", "  ", "\t", "\n", "\r", "\u00a0", "\u2028"]
WORDS = [*PLAIN_WORDS.split(), *SPACES, "not in", "()", "first([])"]
KEYS = """
    doc id args returns public do when value min max type hidden start rows columns for requires
    that else on stop won text size tone always never conserved policy preset params given draws
    play expect events refused digest fault chooses metric per stat from until to old rename
    item widgets buttons action shake label tolerance seed streams version retired include
    extends $before $remove $schema __proto__ constructor
"""
VALUES = [
    None,
    True,
    False,
    0,
    1,
    2,
    -1,
    0.5,
    1.0,
    2**53,
    "",
    "int",
    "reload",
    [],
    {},
    [[]],
    [""],
    [{}],
]
CHARACTERS = [*'{}[]",:\\ \n\t/-0.e“', "\\u0000", "\\ud800", "\ufeff", "null", ""]


@cache
def _originals():
    """Specs as {path: JSON value}: valid ones, and others that are one mistake from valid."""
    examples = [ROOT.parents[1] / "examples" / name / "play_spec.json" for name in SMALL_EXAMPLES]
    valid = [{SPEC_PATH: path.read_text(encoding="utf-8")} for path in examples]
    valid += [group.files for group in valid_groups()]
    invalid = [
        invalid_files(topic["spec"], case)[0]
        for topic in read_topics("invalid").values()
        for case in topic["cases"]
    ]
    return [[*filter(None, map(_parsed, specs))] for specs in (valid, invalid)]


def _parsed(files):
    try:
        return {path: json.loads(text) for path, text in files.items()}
    except (ValueError, RecursionError):
        return None


def mutant(seed):
    """The files of one mutated spec, whose root is SPEC_PATH."""
    rng = random.Random(seed)
    valid, invalid = _originals()
    original = rng.choice(valid if rng.random() < 0.75 else invalid)
    path = rng.choice(sorted(original))
    files = {**original, path: _with_few_probes(rng, original[path])}
    mutations = rng.choices([_mutate_code, _mutate_json, None], [6, 4, 1], k=rng.choice([1, 1, 2]))
    for mutate in filter(None, mutations):
        mutate(rng, files[path])
    texts = {name: json.dumps(value) for name, value in files.items()}
    if None in mutations:
        cut = rng.randrange(len(texts[path]))
        after = texts[path][cut + rng.randrange(2) :]
        texts[path] = texts[path][:cut] + rng.choice(CHARACTERS) + after
    return texts


def _with_few_probes(rng, spec):
    """A copy without most of the verbs that stand for a vector group's cases."""
    if not isinstance(spec, dict) or not isinstance(spec.get("verbs"), dict):
        return copy.deepcopy(spec)
    probes = [name for name in spec["verbs"] if name.startswith("probe")]
    dropped = set(probes) - set(rng.sample(probes, min(len(probes), MAX_ENTRIES)))
    verbs = {name: verb for name, verb in spec["verbs"].items() if name not in dropped}
    return copy.deepcopy(spec | {"verbs": verbs})


def _slots(value):
    """Every (holder, key) in a JSON value."""
    slots, pending = [], [value]
    while pending:
        holder = pending.pop()
        if isinstance(holder, dict | list):
            keys = list(holder) if isinstance(holder, dict) else range(len(holder))
            slots += [(holder, key) for key in keys]
            pending += [holder[key] for key in keys]
    return slots


def _mutate_code(rng, spec):
    slots = [(holder, key) for holder, key in _slots(spec) if isinstance(holder[key], str)]
    if not slots:
        return
    [(holder, key)] = rng.choices(slots, [min(len(h[k]), 30) + 1 for h, k in slots])
    other_holder, other_key = rng.choice(slots)
    other = other_holder[other_key]
    tokens = TOKEN.findall(holder[key]) or [""]
    names = [k for _, k in _slots(spec) if isinstance(k, str)]
    word = rng.choice(rng.choice([WORDS, WORDS, names or WORDS, TOKEN.findall(other) or WORDS]))
    at = rng.randrange(len(tokens))
    words = [index for index, token in enumerate(tokens) if token[:1].isalnum()] or [at]
    match rng.randrange(8):
        case 0:
            del tokens[at]
        case 1:
            tokens.insert(rng.choice([at, 0, len(tokens)]), word)
        case 2:
            tokens[at] = word
        case 3:
            tokens[rng.choice(words)] = f"({other})"
        case 4:
            at = rng.choice(words)
            shape = rng.choice(["({})", "[{}]", "[{}][0]", "-{}", "{1}({0})", "{}.{}", "{} + {}"])
            tokens[at] = shape.format(tokens[at], word)
        case _:
            tokens[rng.choice(words)] = word
    holder[key] = "".join(tokens)


def _mutate_json(rng, spec):
    slots = _slots(spec)
    if not slots:
        return
    (holder, key), (other_holder, other_key) = rng.choices(slots, k=2)
    value = copy.deepcopy(rng.choice([other_holder[other_key], rng.choice(VALUES)]))
    name = rng.choice([str(other_key), *rng.choices(KEYS.split(), k=2), rng.choice(WORDS)])
    move = rng.randrange(5)
    if move == 0:
        del holder[key]
    elif move < 3:
        holder[key] = value
    elif isinstance(holder, list):
        holder.insert(key, value if move == 3 else copy.deepcopy(rng.choice(holder)))
    else:
        holder[name] = value if move == 3 else holder.pop(key)
