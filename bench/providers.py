"""The CPU that the adapters spend on one model request, one sentence of speech and one second of recognition.

python -m bench.providers
"""

import asyncio
import time
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from datetime import date

import uvloop
from voiceflow_media.formats import PHONE

from bench.compare.bots import BENCH, standins
from bench.rig import scenario
from bench.rig.audio import FRAME, FRAME_S
from voiceflow.cli.files import load_agent
from voiceflow.engine.record import Usage
from voiceflow.engine.requests import DecisionRequest, Message, Option, ReplyRequest
from voiceflow.flow.model import ModelChoice
from voiceflow.providers.registry import make_providers
from voiceflow.settings import Settings

LINES = 64
ROUNDS = 3


async def _cost(name: str, work: Callable[[], Awaitable[None]], units_each: float = 1) -> None:
    async def line(index: int) -> None:
        await asyncio.sleep(index / LINES)
        for _ in range(ROUNDS):
            await work()

    await work()
    began = time.process_time()
    await asyncio.gather(*map(line, range(LINES)))
    print(f"{name:<34}{1000 * (time.process_time() - began) / (LINES * ROUNDS * units_each):.2f} ms of CPU")


async def _read(stream: AsyncGenerator[object], *, whole: bool = True) -> None:
    async with aclosing(stream):
        async for _ in stream:
            if not whole:
                return


async def main(settings: Settings) -> None:
    script, agent = scenario.load(), load_agent(BENCH / "agents" / "dental.yaml")
    turn, providers = script.turns[2], make_providers(settings)
    await providers.prepare(agent, audio=True)
    asked = {"step": turn.origin, "messages": (Message("caller", turn.says[0]),), "today": date.today()}
    options = tuple(
        Option(path.tool_name, path.when, collect=path.collect) for path in agent.step_by_id[turn.origin].paths
    )
    decision = DecisionRequest(options=options, **asked)
    reply = ReplyRequest(briefing=agent.briefing, instructions=agent.step_by_id[turn.step].instructions, **asked)
    decider, replier, voice = (
        providers.decision_model(ModelChoice()),
        providers.reply_model(ModelChoice()),
        providers.voice(agent, "en"),
    )
    speech = script.speech(turn)[0]
    frames = [speech[start : start + FRAME] for start in range(0, len(speech), FRAME)]

    async def listen() -> None:
        listener = providers.recogniser(agent).listen(agent, PHONE, Usage())
        running = asyncio.create_task(listener.run(lambda _: None))
        for part, edge in (
            (frames, listener.voice_started),
            ([b"\xff" * FRAME] * 2 * len(frames), listener.voice_paused),
        ):
            edge(0)
            for start in range(0, len(part), 5):  # Waking for each frame is the telephone socket's cost.
                for frame in part[start : start + 5]:
                    listener.send(frame)
                await asyncio.sleep(5 * FRAME_S)
        running.cancel()

    await _cost("a decision", lambda: _read(decider.decide(decision, Usage())))
    await _cost("a reply", lambda: _read(replier.reply(reply, Usage())))
    await _cost("a reply, cancelled and replaced", lambda: _read(replier.reply(reply, Usage()), whole=False))
    await _cost("a sentence of speech", lambda: _read(voice.speak("Which day suits you best?", PHONE, Usage())))
    await _cost("a second of recognition", listen, 3 * len(frames) * FRAME_S)
    await providers.close()


if __name__ == "__main__":
    with standins("dental", hard=False) as environment:
        uvloop.run(main(Settings(_env_file=None, **environment)))
