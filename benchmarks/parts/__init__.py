"""Each module's `measure(bench)` gives the rows of one part."""
