"""What the other packages may use of this one. `_shared.pyi` lists it."""

from ._lazy import names_in_stub

__getattr__ = names_in_stub(__name__, __file__)
