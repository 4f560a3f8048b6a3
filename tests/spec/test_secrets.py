"""Warnings about hidden state that gets out."""

import pytest

from support.games import spec_of

GAME = {
    "players": {"count": 2, "current": 0},
    "state": {
        "pile": "[int]",
        "deck": {"type": "[int]", "hidden": True},
        "hands": {"type": "[[int]] = [[], []]", "own": True},
    },
    "derived": {"mine": "hands[me]", "left": {"value": "len(deck)", "public": True}},
    "functions": {
        "top": {"returns": "int", "do": "return last(deck)"},
        "parity": {"args": ["n: int"], "returns": "int", "public": True, "do": "return n % 2"},
        "tell": {"args": ["n: int"], "do": "emit told(n)"},
    },
    "questions": {"relay": {"with": ["n: int"], "do": "emit told(n)"}},
    "rules": [{"id": "gossip", "on": "whispered", "do": "emit told(n)"}],
    "feedback": {
        "told": {"args": ["n: int"], "text": "{n}"},
        "whispered": {"args": ["n: int"], "seen": "me == 0"},
        "revealed": {"args": ["n: int"], "seen": True},
    },
}


def warned(*lines, args=(), **sections):
    spec = spec_of(**GAME | sections, verbs={"go": {"args": list(args), "do": list(lines)}})
    return [(warning.at, warning.message) for warning in spec.warnings]


@pytest.mark.parametrize(
    ("lines", "at", "source"),
    [
        (["emit told(deck[0])"], "/verbs/go/do/0", "deck"),
        (["emit told(deck.pop())"], "/verbs/go/do/0", "deck"),
        (["emit told(hands[me][0])"], "/verbs/go/do/0", "hands"),
        (["for card in mine: emit told(card)"], "/verbs/go/do/0", "mine"),
        (["let a = [0]", "a.push(top())", "emit told(sum(a))"], "/verbs/go/do/2", "top"),
        (["tell(deck[0])"], "/functions/tell/do", "deck"),
        (["ask relay(deck[0])"], "/questions/relay/do", "deck"),
        (["emit whispered(deck[0])"], "/rules/0/do", "deck"),
    ],
)
def test_a_secret_is_followed_to_an_event_that_all_see(lines, at, source):
    message = f"every seat sees 'told', and hidden state reaches it from '{source}'"
    assert warned(*lines) == [(at, message)]


@pytest.mark.parametrize(
    "lines",
    [
        ["emit told(left + parity(deck[0]))"],
        ["emit revealed(deck[0])"],
        ["let card = hands[me].pop()", "pile.push(card)", "emit told(card)"],
    ],
)
def test_what_is_meant_to_be_known_is_no_leak(lines):
    assert warned(*lines) == []


def test_an_argument_from_a_hand_is_a_secret_and_its_position_is_not():
    assert warned("emit told(card)", args=["card in hands[me]"])
    assert not warned("emit told(slot)", args=["slot in range(len(hands[me]))"])


def test_a_skip_that_depends_on_a_hand():
    questions = {"drop": {"args": ["card in hands[me]"]}, "open": {"args": ["n in range(left)"]}}
    [(at, message)] = warned("return", questions=questions)
    assert (at, "skipped" in message) == ("/questions/drop", True)


def test_a_field_that_redeal_leaves_as_it_is():
    search = {"redeal": "deck = main.shuffle(deck)"}
    [(at, message)] = warned("hands[me].push(deck.pop())", search=search)
    assert (at, "'hands'" in message) == ("/search/redeal", True)
