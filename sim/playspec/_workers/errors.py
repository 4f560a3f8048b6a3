"""The one error for a host that could not start, died or hung (exit status 3)."""


class HostError(Exception):
    """What went wrong with a host, with its log and the last request and reply."""

    def __init__(
        self, host: str, message: str, log: str = "", request: str = "", reply: str = ""
    ) -> None:
        super().__init__(host, message, log, request, reply)
        self.host = host
        self.message = message
        self.log = log
        self.request = request
        self.reply = reply

    def __str__(self) -> str:
        return f"host {self.host} {self.message}"

    def details(self) -> list[str]:
        """The lines to show under the message."""
        lines = [f"last request: {self.request}"] if self.request else []
        if self.reply:
            lines.append(f"last reply: {self.reply}")
        return lines + [f"log: {line}" for line in self.log.splitlines()]
