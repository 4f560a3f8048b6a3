"""Shares a search's time between quick tries of many edits and full tries of a few."""

import time
from collections import deque
from collections.abc import Callable, Iterator

from playspec.conformance._likely_edit.suspects import Suspect
from playspec.conformance._likely_edit.trial import Fact, Start


def in_turns(
    suspects: Iterator[Suspect | None], fact: Fact, fits: Callable[[Suspect, Start | None], bool]
) -> Iterator[bool | None]:
    """After each try, says whether it has settled its suspect. None says that none is due.

    Most mistakes show in the step that makes them, so that step alone is a quick try. It cannot
    clear an edit that may have changed unseen state before, which waits for a full one.
    """
    waiting: deque[Suspect] = deque()
    quick_sec = full_sec = 0.0
    while True:
        began = time.process_time()
        if (not waiting or quick_sec < full_sec) and (suspect := next(suspects, None)):
            place = suspect.lead.place
            if not place or fact.starts.get(place) is fact.last_start:
                is_settled = True
                fits(suspect, fact.starts.get(place))
            else:
                is_settled = place in fact.blamed and fits(suspect, fact.last_start)
            waiting += () if is_settled else (suspect,)
            quick_sec += time.process_time() - began
            yield is_settled
        elif waiting:
            suspect = waiting.popleft()
            fits(suspect, fact.starts.get(suspect.lead.place))
            full_sec += time.process_time() - began
            yield True
        else:
            yield None
