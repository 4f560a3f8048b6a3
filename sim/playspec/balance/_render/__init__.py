"""Findings as text, tables and a page."""
