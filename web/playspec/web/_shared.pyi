# All that the other packages may use of `playspec.web`, beyond its public names.

from ._browser import Browser as Browser
from ._host import PageHost as PageHost
from ._page import Start as Start, write_page as write_page
from ._playthrough import (
    DEFAULT_MAX_STEPS as DEFAULT_MAX_STEPS,
    VIEWPORTS as VIEWPORTS,
    Outcome as Outcome,
    Plan as Plan,
    Problem as Problem,
    play_through as play_through,
    short_playthrough as short_playthrough,
)
from ._server import LivePage as LivePage, address_of as address_of, listen as listen
