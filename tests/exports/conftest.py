from contextlib import closing

import pytest

from exports.luas import Luas


@pytest.fixture
def luas(tmp_path):
    with closing(Luas(tmp_path)) as running:
        yield running
