"""What tools need to look at or change checked code: a walker, a rewriter, and who uses what."""

from .._model.code import place_root, walk
from .sections import CURRENT, SECTIONS, SETUP, Owner, Role, code_of, owners_in, rewrite_code
from .tree import Site, children, rewrite, rewrite_parts, sites
from .uses import Analysis, Facts, owner_used, places_written, root_name, routine_called

__all__ = [
    "CURRENT",
    "SECTIONS",
    "SETUP",
    "Analysis",
    "Facts",
    "Owner",
    "Role",
    "Site",
    "children",
    "code_of",
    "owner_used",
    "owners_in",
    "place_root",
    "places_written",
    "rewrite",
    "rewrite_code",
    "rewrite_parts",
    "root_name",
    "routine_called",
    "sites",
    "walk",
]
