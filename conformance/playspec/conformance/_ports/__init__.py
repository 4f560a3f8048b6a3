"""A port of a game to any language, compared through the protocol in `protocol.schema.json`."""

from playspec.conformance._ports.host import PortHost

__all__ = ["PortHost"]
