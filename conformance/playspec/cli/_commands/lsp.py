from typing import Annotated

import typer


def command(
    stdio: Annotated[
        bool, typer.Option("--stdio", help="The default; some editors pass it.")
    ] = True,
) -> int:
    """Serve an editor on stdin and stdout: errors, hover, definitions and completion."""
    from playspec._lsp.server import serve

    serve()
    return 0
