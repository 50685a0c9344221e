"""Fixtures for the packages whose tests drive a browser."""

import pytest


@pytest.fixture(scope="module")
def chromium():
    from tests.browsers import launched

    with launched() as browser:
        yield browser
