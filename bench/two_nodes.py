"""Times the greeting and an event, with the request on the node that has the call and on another.

python -m bench.two_nodes [--calls 30] [--postgres]
"""

import argparse
import asyncio
import statistics
import tempfile
import time

from tests.support.live import ENVIRONMENT, NUMBER, carrier, front_desk, start, stream_of
from tests.support.postgres import shared_postgres
from tests.support.server import Client, serve_process
from tests.support.standins import run_standins

PUBLIC_URL = "http://voice.invalid"


async def call(asked: Client, carrying: Client) -> tuple[float, float]:
    """From the webhook's POST to the first audio, and from an event's POST to the `clear` that it causes."""
    async with carrier(asked, PUBLIC_URL) as to_asked, carrier(carrying, PUBLIC_URL) as to_carrying:

        async def arrival_of(event: str) -> float:
            while (await socket.receive_json())["event"] != event:
                pass
            return time.perf_counter()

        rang = time.perf_counter()
        socket = await start(to_carrying, stream := await stream_of(to_asked), callSid=to_asked.call_sid)
        greeted = await arrival_of("media")
        await asyncio.sleep(0.1)
        call_id, sent = stream[0].get("value").partition(".")[0], time.perf_counter()
        moved, _ = await asyncio.gather(
            arrival_of("clear"), asked.post(f"/api/calls/{call_id}/events", {"name": "known"})
        )
        await socket.send_json({"event": "stop"})
        await asyncio.sleep(0.1)
    return (greeted - rang) * 1000, (moved - sent) * 1000


async def measure(folder: str, calls: int, postgres: bool) -> None:
    async with run_standins() as standins:
        environment = ENVIRONMENT | standins.env | {"VOICEFLOW_PUBLIC_URL": PUBLIC_URL}
        if postgres:
            environment["VOICEFLOW_DATABASE_URL"] = await shared_postgres().new_database()
        async with serve_process(folder, **environment) as first, serve_process(folder, **environment) as second:
            await first.publish(front_desk(welcome="Thanks for calling. Who is speaking, please?"), NUMBER)
            for name, carrying in (("same node", first), ("another node", second)):
                await call(first, carrying)
                figures = zip(*[await call(first, carrying) for _ in range(calls)], strict=True)
                for what, times_ms in zip(("greeting", "event"), figures, strict=True):
                    print(f"{what}, {name}: median {statistics.median(times_ms):.0f} ms, worst {max(times_ms):.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=30)
    parser.add_argument("--postgres", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(measure(folder, arguments.calls, arguments.postgres))


if __name__ == "__main__":
    main()
