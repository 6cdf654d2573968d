"""Record a scenario's caller with a Piper voice. Needs `piper-tts` and `soxr`.

python -m bench.rig.render_speech SCENARIO VOICE.onnx
"""

import sys

import numpy as np
import soxr
from piper_tts import PiperVoice

from . import audio, scenario

SPEECH_RMS = 3000.0  # about -21 dBFS
_LONGEST_GAP_FRAMES = 10  # longer pauses are the scenario's to set
_MURMUR_PHONEMES = "[[ əmhˈʌm ]]"  # given the letters, Piper spells them out


def render(voice: PiperVoice, text: str) -> bytes:
    """Whole frames of 8 kHz mu-law, with sound in the first frame and in the last."""
    wave = np.concatenate([chunk.audio_float_array for chunk in voice.synthesize(text)])
    wave = soxr.resample(wave, voice.config.sample_rate, audio.RATE)
    wave *= SPEECH_RMS / wave.std()
    frames = wave[: len(wave) // audio.FRAME * audio.FRAME].reshape(-1, audio.FRAME)
    loud = np.flatnonzero(frames.std(axis=1) > 1.25 * audio.SOUND_RMS)
    kept = np.unique(loud[:, None] + np.arange(_LONGEST_GAP_FRAMES + 1))
    return audio.to_mulaw(frames[kept[kept <= loud[-1]]].ravel())


def main(folder: str, model: str) -> None:
    script, voice = scenario.load(folder), PiperVoice.load(model)
    (script.folder / "speech").mkdir(exist_ok=True)
    script.murmur_file.write_bytes(render(voice, _MURMUR_PHONEMES))
    for turn in script.turns:
        for index, phrase in enumerate(turn.says):
            script.speech_file(turn, index).write_bytes(render(voice, phrase))


if __name__ == "__main__":
    main(*sys.argv[1:])
