"""Games with known answers, for the tests of the balance commands."""

from support.cli import playspec, write_spec

DIE = {
    "params": {"need": {"value": 5, "min": 1, "max": 7}},
    "state": {"face": "int"},
    "verbs": {"roll": {"do": "face = main.roll(1, 6)"}},
    "goals": [{"id": "rolled", "when": "face > 0", "won": "face >= need"}],
    "metrics": {"won": "won", "face": "face"},
}


def lasting(steps, **sections):
    """A game that ends after so many steps."""
    return {"goals": [{"id": "end", "when": f"steps == {steps}", "won": True}], **sections}


def result_of(command, folder, sections, *flags, status=0):
    outcome = playspec(command, write_spec(folder, **sections), "--json", *flags)
    assert outcome.status == status, outcome.out + outcome.err
    return outcome.json
