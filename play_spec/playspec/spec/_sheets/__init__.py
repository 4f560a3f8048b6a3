"""A table's rows from a CSV, TSV, xlsx or JSON file.

`read_rows` gives rows whose cells are still as written, so that overlays can merge them.
`settle_cells` then gives each cell its column's type, once every table's rows are known.
"""

from .cells import settle_cells
from .columns import columns_of
from .link import read_link
from .rows import read_rows

__all__ = ["columns_of", "read_link", "read_rows", "settle_cells"]
