"""Uses the reference's quirks to name a port's mistake, and to show what the seeds would catch."""

from playspec.conformance._quirks.cause import likely_cause
from playspec.conformance._quirks.coverage import quirk_coverage

__all__ = ["likely_cause", "quirk_coverage"]
