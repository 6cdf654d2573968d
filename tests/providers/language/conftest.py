import pytest

from tests.support.remote import remote_providers
from tests.support.standins import scripted


@pytest.fixture
async def remote():
    async with remote_providers(script=scripted(otherwise="We open at nine, and close at five.")) as both:
        yield both
