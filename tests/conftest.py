import pytest
from hypothesis.internal.conjecture import providers

from playspec._workers.garbage import collect_rarely

# The tests call the command in this process, past the `main` that sets this.
collect_rarely()


@pytest.fixture(autouse=True, scope="session")
def seeds_alone_decide_what_hypothesis_draws():
    """It also draws literals from imported source, so a test would depend on those before it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(providers, "is_local_module_file", lambda path: False)
        yield
