import pytest

from tests.served import serving


@pytest.fixture
def server(memory):
    with serving(memory) as served:
        yield served
