"""Changes to a checked spec. Each is made on the typed tree, and gives a new checked spec.

The new spec's `flattened` and `files` say the same as its tree, for hosts that read JSON. Its
pointers lead into that JSON, and `locate` still leads from them to the lines of the real files.
"""

from .catalogue import Catalogue, edits_of, rules_of_play
from .data import with_cell_params, with_cells, with_param, with_run_metrics, without_rule
from .edit import KINDS, Edit
from .rows import RowNeeded, only_play, without_row
from .switched import Switched

__all__ = [
    "KINDS",
    "Catalogue",
    "Edit",
    "RowNeeded",
    "Switched",
    "edits_of",
    "only_play",
    "rules_of_play",
    "with_cell_params",
    "with_cells",
    "with_param",
    "with_run_metrics",
    "without_row",
    "without_rule",
]
