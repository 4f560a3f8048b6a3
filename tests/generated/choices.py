"""Turns bytes from Hypothesis into the many small decisions that make a spec."""


class Choices:
    """Reads decisions off a tape of bytes, which is changed for each part of the spec.

    One Hypothesis draw a part is far quicker than one a decision. A zero byte, like the end of the
    tape, takes the first and simplest option, so each part shrinks without disturbing the others.
    """

    def __init__(self):
        self._tape = iter(())

    def begin_part(self, tape):
        self._tape = iter(tape)

    def below(self, count):
        return next(self._tape, 0) % count

    def between(self, low, high):
        return low + self.below(high - low + 1)

    def chance(self, percent):
        return next(self._tape, 0) >= 256 - percent * 256 // 100

    def pick(self, options):
        return options[self.below(len(options))]

    def weighted(self, *options):
        """One of (weight, option) pairs whose weights add up to 256 at most."""
        point = next(self._tape, 0) * sum(weight for weight, _ in options) // 256
        for weight, option in options:
            point -= weight
            if point < 0:
                return option
        raise AssertionError("no option has any weight")

    def some(self, low, high, make):
        return [make() for _ in range(self.between(low, high))]
