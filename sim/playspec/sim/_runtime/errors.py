"""What can go wrong in a run."""

from playspec.sim._runtime.canonical import canonical


class Fault(Exception):
    """The game broke a rule of the language, which ends the run."""

    def __init__(self, code: str, at: str, step: int) -> None:
        super().__init__(code, at, step)
        self.code = code
        self.at = at
        self.step = step

    def __str__(self) -> str:
        return f"{self.code} fault at {self.at} in step {self.step}"

    def digest(self) -> str:
        """The digest of the run that this fault ended."""
        return canonical({"at": self.at, "fault": self.code, "step": self.step})


class GaveUp(Exception):
    """A step took too much time or memory."""

    def __init__(self, at: str, reason: str = "the step needs too much time or memory") -> None:
        super().__init__(at, reason)
        self.at = at
        self.reason = reason

    def __str__(self) -> str:
        return f"gave up at {self.at}: {self.reason}"


class IllegalAction(Exception):
    """The action is not legal now. Nothing has changed."""

    def __init__(self, action: str, reason: str) -> None:
        super().__init__(action, reason)
        self.action = action
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.action}: {self.reason}"


class SaveError(Exception):
    """A save or a replay cannot be written, or does not fit the spec. `at` points into it."""

    def __init__(self, message: str, at: str = "") -> None:
        super().__init__(message, at)
        self.message = message
        self.at = at

    def __str__(self) -> str:
        return f"{self.message} (at {self.at})" if self.at else self.message


class SettingError(ValueError):
    """A seed, param, preset or policy that the game does not have or allow."""

    def __init__(self, message: str, at: str = "") -> None:
        super().__init__(message)
        self.at = at


class Trap(Exception):
    """A fault on its way out of compiled code, which need not know its own place."""

    def __init__(self, code: str, at: str | None = None) -> None:
        super().__init__(code, at)
        self.code = code
        self.at = at
