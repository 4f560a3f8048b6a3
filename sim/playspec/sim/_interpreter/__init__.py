"""A plain interpreter that follows the language reference, with quirks that can be switched on.

It is far slower than the compiler, and shares none of its logic, so each tests the other.
"""
