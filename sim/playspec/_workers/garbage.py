"""The collector's setting for playspec's own processes; a program that imports it keeps its own."""

import gc


def collect_rarely() -> None:
    """Runs make many lists and no cycles. Looking for cycles took a sixth of `check`'s Python."""
    gc.set_threshold(50_000, 10, 10)
