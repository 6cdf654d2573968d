"""Times knowledge look-ups as a call makes them: `python -m bench.knowledge_speed [--passages N]`.

Each one checks the database for changes, embeds the question and searches. The passages are made up from word lists.
"""

import argparse
import asyncio
import random
import statistics
import tempfile
import time
from pathlib import Path

from voiceflow.context import open_context
from voiceflow.flow.model import Agent, Knowledge
from voiceflow.knowledge.stored_libraries import StoredLibraries
from voiceflow.settings import Settings
from voiceflow.store.libraries import LibraryRow, put_document

TARGET_MS = 30
PASSAGES_A_DOCUMENT = 20
QUESTIONS = 300
THINGS = ("kettle", "router", "bicycle", "printer", "heater", "camera", "mattress", "drill", "lamp", "speaker")
FACTS = (
    "is under warranty for {} months from the day of purchase",
    "can be returned within {} days if it is unused and in its box",
    "is delivered within {} working days, or can be collected from a shop",
    "costs {} dollars, with tax and a spare part included",
)
AGENT = Agent(name="Benchmark", first_step="ask", steps=())
KNOWLEDGE = Knowledge(library="catalogue")


def product(number: int) -> str:
    return f"{THINGS[number % len(THINGS)]} model K{number}"


def passage(number: int) -> str:
    facts = random.Random(number).sample(FACTS, 2)
    return f"The {product(number)} {facts[0]}. It {facts[1]}.".format(number % 37 + 2, number % 23 + 2)


async def measure(folder: Path, passages: int) -> bool:
    async with open_context(Settings(data_dir=folder, database_url=None), "http://127.0.0.1") as context:
        async with context.database.write() as session:
            session.add(LibraryRow(name=KNOWLEDGE.library))
            for start in range(0, passages, PASSAGES_A_DOCUMENT):
                text = "\n\n".join(map(passage, range(start, min(start + PASSAGES_A_DOCUMENT, passages))))
                await put_document(session, KNOWLEDGE.library, f"Page {start}", text, "text")
        began = time.perf_counter()
        first_node = StoredLibraries(context)
        while (await first_node.current(KNOWLEDGE.library, 60)).not_embedded:
            await asyncio.sleep(0.5)
        print(f"Embedding {passages:,} passages, once: {time.perf_counter() - began:.1f} s")

        began, libraries = time.perf_counter(), StoredLibraries(context)
        await libraries.current(KNOWLEDGE.library, 60)
        print(f"Loading them on another node: {time.perf_counter() - began:.2f} s")

        waits_ms, right, cpu_began = [], 0, time.process_time()
        for number in random.Random(0).choices(range(passages), k=QUESTIONS):
            began = time.perf_counter()
            found = await libraries.look_up(AGENT, KNOWLEDGE, f"Can you tell me about the {product(number)}?")
            waits_ms.append((time.perf_counter() - began) * 1000)
            right += any(each.text == passage(number) for each in found)
        cpu_ms = (time.process_time() - cpu_began) * 1000 / QUESTIONS
    p95_ms = statistics.quantiles(waits_ms, n=20)[-1]
    print(f"Look-up: median {statistics.median(waits_ms):.1f} ms, p95 {p95_ms:.1f} ms, CPU {cpu_ms:.1f} ms each")
    print(f"The passage asked about was among those found for {right} of {QUESTIONS} questions")
    return p95_ms < TARGET_MS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--passages", type=int, default=10_000)
    with tempfile.TemporaryDirectory() as folder:
        raise SystemExit(not asyncio.run(measure(Path(folder), parser.parse_args().passages)))


if __name__ == "__main__":
    main()
