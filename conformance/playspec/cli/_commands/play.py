from typing import Annotated

import typer

from playspec.cli._options import SeedOption, SpecArgument
from playspec.cli._output import say, warn


def command(
    spec: SpecArgument,
    seed: SeedOption = None,
    dev: Annotated[bool, typer.Option("--dev", help="Open the designer's drawer.")] = False,
    port: Annotated[
        int | None, typer.Option(metavar="N", min=0, max=65535, help="The port on 127.0.0.1.")
    ] = None,
    browser: Annotated[bool, typer.Option("--open/--no-open", help="Open a browser.")] = True,
) -> int:
    """Play in the browser. The page is rebuilt whenever the spec is saved."""
    import contextlib
    import sys
    import threading
    import webbrowser

    from playspec.web._shared import LivePage, address_of, listen

    def tell(errors: list[str]) -> None:
        warn("\n\n".join(errors) or "built the page")

    with contextlib.closing(LivePage(spec, tell)) as page, listen(page, port) as server:
        page.current()
        address = address_of(server, seed, dev=dev)
        say(f"playing at {address} (Ctrl-C stops)")
        sys.stdout.flush()
        if browser:
            # A text-mode browser would block until it is closed.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        with contextlib.suppress(KeyboardInterrupt):
            server.serve_forever()
    return 0
