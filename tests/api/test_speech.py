from voiceflow_media.codecs import encode, read_wav
from voiceflow_media.formats import PHONE

from tests.support.remote import remote_providers
from tests.support.server import running_server
from tests.support.standins import read_tones


async def test_a_line_is_read_with_defaults_or_names_for_its_placeholders(settings):
    line = {"text": "Hi {name}. Come on {best_day}.", "variables": {"name": {"default": "Sam"}}}
    async with remote_providers() as (providers, _), running_server(settings, providers) as server:
        answer = await server.request("POST", "/api/speech", line)
    assert answer.headers["Content-Type"] == "audio/wav"
    heard = read_tones(encode(read_wav(answer.body, PHONE.sample_rate), PHONE))
    assert heard.replace(" ", "") == "hisamcomeonbestday"


async def test_a_language_with_no_voice_is_refused_in_one_line(server):
    answer = await server.request("POST", "/api/speech", {"text": "Hello", "language": "zzz"})
    assert answer.status == 422
    assert "voice" in answer.json["detail"].lower()
