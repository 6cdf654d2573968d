import io

import numpy as np
import pytest
import soundfile
from voiceflow_media.codecs import decode, encode, read_wav, resample, silence, write_wav
from voiceflow_media.formats import PHONE, WIDEBAND

from tests.support.sounds import tones

EVERY_CODE = bytes(range(256))


def test_mulaw_decodes_as_libsndfile_does():
    expected, _ = soundfile.read(io.BytesIO(EVERY_CODE), samplerate=8000, channels=1, format="RAW", subtype="ULAW")
    assert np.array_equal(decode(EVERY_CODE, PHONE), expected)


def test_every_mulaw_code_survives_a_round_trip():
    assert encode(decode(EVERY_CODE, PHONE), PHONE) == EVERY_CODE.replace(b"\x7f", b"\xff")  # It has two zeros.


@pytest.mark.parametrize("audio_format", [PHONE, WIDEBAND])
def test_too_loud_a_sample_is_clipped_and_does_not_wrap(audio_format):
    assert decode(encode(np.array([3, -3], np.float32), audio_format), audio_format) == pytest.approx([1, -1], abs=0.03)


@pytest.mark.parametrize("audio_format", [PHONE, WIDEBAND])
def test_silence_is_zeros_of_the_length_asked(audio_format):
    assert decode(silence(1000, audio_format), audio_format).tolist() == [0] * audio_format.sample_rate


def test_half_a_sample_is_left_out():
    assert decode(b"\x00\x40\x01", WIDEBAND).tolist() == [0.5]


def test_resampling_drops_what_the_lower_rate_cannot_hold():
    five_khz = np.sin(2 * np.pi * 5000 * np.arange(16000) / 16000).astype(np.float32)
    assert np.abs(resample(five_khz, 16000, 8000)[500:-500]).max() < 0.001


@pytest.mark.parametrize(
    ("container", "subtype", "rate", "channels"),
    [
        ("WAV", "PCM_16", 44100, 2),
        ("WAV", "PCM_U8", 11025, 1),
        ("WAV", "FLOAT", 48000, 1),
        ("WAV", "ULAW", 8000, 1),
        ("WAV", "ALAW", 8000, 1),
        ("WAVEX", "PCM_24", 96000, 2),
    ],
)
def test_any_usual_wav_gives_the_same_sound(container, subtype, rate, channels):
    sound, content = tones(500, 440), io.BytesIO()
    soundfile.write(content, np.tile(resample(sound, 8000, rate)[:, None], channels), rate, subtype, format=container)
    assert read_wav(content.getvalue(), 8000)[100:3900] == pytest.approx(sound[100:3900], abs=0.02)


def test_a_written_wav_reads_back():
    assert read_wav(write_wav(tones(100, 440), 8000), 8000) == pytest.approx(tones(100, 440), abs=1e-4)


@pytest.mark.parametrize("content", [b"", b"RIFF", b"not a sound at all" * 20])
def test_what_is_no_sound_file_is_refused(content):
    with pytest.raises(ValueError, match=r"\w"):
        read_wav(content, 8000)
