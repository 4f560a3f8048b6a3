"""Reasons to doubt a sample that its interval does not show."""
