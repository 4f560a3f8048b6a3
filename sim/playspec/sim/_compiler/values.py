"""Facts about types."""

from playspec._codegen.ir import is_mutable

__all__ = ["is_mutable"]
