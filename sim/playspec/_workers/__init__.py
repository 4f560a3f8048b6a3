"""Child processes that answer JSON lines, and the Node kernel as one of them."""
