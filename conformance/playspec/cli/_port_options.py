"""The flags that name ports."""

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from playspec.conformance._shared import Port

TimeoutOption = Annotated[
    float | None,
    typer.Option(metavar="SECONDS", min=0.01, max=86_400, help="How long a port may be silent."),
]


def parse_ports(flags: list[str]) -> list["Port"]:
    from playspec.conformance._shared import Port, port_command, port_name

    ports: dict[str, Port] = {}
    for flag in flags:
        name, equals, words = flag.partition("=")
        try:
            if not equals:
                raise ValueError(f"{flag!r} is not NAME=COMMAND; to choose hosts, use --hosts")
            if name in ports:
                raise ValueError(f"two ports are named {name}")
            ports[name] = Port(port_name(name), port_command(words))
        except ValueError as error:
            raise typer.BadParameter(str(error), param_hint="--host") from None
    return list(ports.values())
