"""The caller's wait on local models: `python -m bench.keyless_wait [--calls 1 2 4]`.

It starts a server with no keys, and rings its example agent from soft phones that speak in another Piper voice.
"""

import argparse
import asyncio
import os
import statistics
import sys
import tempfile

from voiceflow_media.formats import PHONE

from voiceflow.api.first_start import EXAMPLE_NUMBER
from voiceflow.calls.soft_phone.phone import SoftPhone
from voiceflow.engine.record import Usage
from voiceflow.providers.local.voice import LocalVoice

TOKEN = "benchmark"
TURNS = (
    "Hi, I'd like to book a repair.",
    "My name is Sam Taylor.",
    "Do you have any parking?",
    "Friday, please.",
    "Ten thirty in the morning.",
    "Yes, that's right.",
)
STARTED_OVER_S = 6


async def call(url: str, turns: list[bytes], after_s: float = 0) -> tuple[list[int], bool]:
    """Each turn's wait, and whether the call went to plan: every turn answered, none talked over, then a hang-up."""
    await asyncio.sleep(after_s)
    waits_ms = []
    async with SoftPhone(url, TOKEN, EXAMPLE_NUMBER) as phone:
        await phone.listen(within_s=300)
        for turn in turns:
            await phone.say(turn)
            if (answer := await phone.listen()) and not answer.overlapped:
                waits_ms.append(answer.waited_ms)
        return waits_ms, await phone.wait_for_hang_up(3) and len(waits_ms) == len(turns)


async def measure(folder: str, loads: list[int]) -> None:
    voice = LocalVoice("en", "en_US-john-medium")
    turns = [b"".join([piece async for piece in voice.speak(text, PHONE, Usage())]) for text in TURNS]
    kept = {
        name: text
        for name, text in os.environ.items()
        if not name.startswith(("VOICEFLOW_", "OPENAI_", "DEEPGRAM_", "SARVAM_", "TWILIO_"))
    }
    server = await asyncio.create_subprocess_exec(
        *(sys.executable, "-c", "from voiceflow.cli.main import main; main()", "serve", "--port", "0"),
        cwd=folder,
        env=kept | {"TWILIO_AUTH_TOKEN": TOKEN, "VOICEFLOW_LOG_LEVEL": "warning"},
        stdout=asyncio.subprocess.PIPE,
    )
    try:
        assert server.stdout
        while not (line := (await server.stdout.readline()).decode()).startswith("Listening on"):
            if not line:
                raise SystemExit("the server did not start")
        url = line.split()[-1]
        await call(url, turns[:1])  # Loads the models.
        for count in loads:
            calls = await asyncio.gather(*(call(url, turns, STARTED_OVER_S * index / count) for index in range(count)))
            waits_ms = [wait_ms for waits, _ in calls for wait_ms in waits]
            print(
                f"{count} at once: mean {statistics.mean(waits_ms):.0f} ms, longest {max(waits_ms)} ms, "
                f"{sum(to_plan for _, to_plan in calls)} went to plan; first call's waits {calls[0][0]}",
                flush=True,
            )
    finally:
        server.terminate()
        await server.wait()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, nargs="+", default=[1], help="How many calls at once, for each run.")
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(measure(folder, parser.parse_args().calls))


if __name__ == "__main__":
    main()
