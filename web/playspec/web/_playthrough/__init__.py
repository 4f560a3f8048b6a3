"""Plays a page by real clicks, and compares it with the reference after each."""

from playspec.web._playthrough.findings import DEFAULT_MAX_STEPS, VIEWPORTS, Outcome, Plan, Problem
from playspec.web._playthrough.runner import play_through, short_playthrough

__all__ = [
    "DEFAULT_MAX_STEPS",
    "VIEWPORTS",
    "Outcome",
    "Plan",
    "Problem",
    "play_through",
    "short_playthrough",
]
