"""Uses the reference's quirks to name a port's mistake, and to show what the seeds would catch."""

from playspec.conformance._quirks.cause import is_convincing, likely_cause
from playspec.conformance._quirks.coverage import quirk_coverage

__all__ = ["is_convincing", "likely_cause", "quirk_coverage"]
