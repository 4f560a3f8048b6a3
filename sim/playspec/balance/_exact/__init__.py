"""Exact answers: chance is enumerated instead of drawn."""
