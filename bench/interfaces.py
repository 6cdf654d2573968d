"""Times each command and each read route, on a usual input and on one ten times larger.

    python -m bench.interfaces [--scale 1]

Commands are timed once, from start to exit, and routes as the median of three requests to a real `voiceflow serve`.
Models and voices are the rig's stand-ins, with no delay. Exits with 1 if a command or a route fails.
"""

import argparse
import asyncio
import json
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, fields
from pathlib import Path

from bench import contacts
from bench.analytics_speed import fill_a_year
from bench.call_history import fill, timed_ms
from bench.check_speed import agent_of
from bench.knowledge_speed import PASSAGES_A_DOCUMENT, passage
from bench.scenario_speed import scenario
from tests.support.live import ENVIRONMENT, NUMBER, front_desk
from tests.support.ordering import chat, order_line
from tests.support.programs import eventually
from tests.support.server import (
    ADMIN_KEY,
    VOICEFLOW,
    Client,
    IsolatedSettings,
    clean_environment,
    running_server,
    serve_process,
)
from tests.support.standins import run_standins, scripted

_COMMANDS = (
    "--help",
    "schema",
    "check agent.json",
    "graph agent.json",
    "import retell.json",
    "chat desk.json",
    "test orders.json",
    "replay orders.json calls.json",
    "simulate agent.json --step s0",
    "eval cases.jsonl",
    f"dial {NUMBER} --url {{url}}",
    "agents list",
    "agents pull Large",
    "agents push agent.json",
    "agents diff Large",
    "doctor",
    "backup backup.zip",
    "restore backup.zip",
)
_NOT_TIMED = ("/api/twilio/numbers",)
"""Its time is Twilio's."""


@dataclass(frozen=True)
class Size:
    steps: int = 30
    calls: int = 2000
    passages: int = 100
    contacts: int = 1000
    turns: int = 10
    scenarios: int = 20
    """And as many labelled cases, and calls to replay."""

    def times(self, factor: float) -> "Size":
        return Size(*(max(2, round(getattr(self, field.name) * factor)) for field in fields(self)))


def _files(size: Size) -> dict[str, str]:
    def node(at: int) -> dict[str, object]:
        edge = {"destination_node_id": f"n{at + 1}", "transition_condition": {"type": "prompt", "prompt": "Answered"}}
        ask = {"type": "prompt", "text": f"Ask question {at}."}
        return {"id": f"n{at}", "type": "conversation", "instruction": ask, "edges": [edge]}

    nodes = [*map(node, range(size.steps)), {"id": f"n{size.steps}", "type": "end"}]
    paths = [{"to": "human", "condition": "The caller asks for a person."}]
    case = {"kind": "any", "history": [], "paths": paths, "expected": "stay"}
    return {
        "agent.json": json.dumps(agent_of(size.steps)),
        "retell.json": json.dumps({"start_node_id": "n0", "nodes": nodes}),
        "desk.json": json.dumps(front_desk()),
        "orders.json": json.dumps(order_line(scenarios=list(map(scenario, range(size.scenarios))))),
        "cases.jsonl": "\n".join(json.dumps(case | {"utterance": f"Item {at}"}) for at in range(size.scenarios)),
    }


async def _furnish(node: Client, folder: Path, size: Size) -> dict[str, object]:
    """Returns what stands for each parameter of a route, by the segment before it."""
    agent_id, desk_id = await node.publish(agent_of(size.steps)), await node.publish(front_desk(call={"record": True}))
    await node.put(f"/api/numbers/{NUMBER}", {"agent_id": desk_id})
    await fill(node.context, size.calls // 2)
    await fill_a_year(node.context, agent_id, size.calls // 2)

    orders_id = await node.publish(order_line())
    ordered = await node.get(f"/api/calls/{await chat(node, orders_id, '1', draft=True)}")
    (folder / "calls.json").write_text(json.dumps([ordered] * size.scenarios))
    await chat(node, orders_id, "2")
    approval = (await node.get("/api/approvals"))["items"][0]
    long_call_id = await chat(node, desk_id, *["9"] * size.turns, hang_up=True)

    campaign = await node.post("/api/campaigns", {"name": "Bills", "agent_id": desk_id})
    await node.post(f"/api/campaigns/{campaign['id']}/contacts", data=contacts.as_csv(contacts.rows(size.contacts)))
    await node.put("/api/connectors/diary", {"hosts": ["example.com"], "headers": {"X-Key": "a-long-key"}})
    await node.post("/api/libraries", {"name": "faq"})
    for start in range(0, size.passages, PASSAGES_A_DOCUMENT):
        text = "\n\n".join(map(passage, range(start, start + PASSAGES_A_DOCUMENT)))
        document = await node.post("/api/libraries/faq/documents", {"title": f"Page {start}", "text": text})

    async def embedded() -> bool:
        return not (await node.post("/api/libraries/faq/search", {"question": "A kettle?"}))["keyword_only"]

    await eventually(embedded, timeout_s=60)
    made = {"approvals": approval["id"], "campaigns": campaign["id"], "documents": document["id"]}
    return made | {"agents": agent_id, "calls": long_call_id, "connectors": "diary", "libraries": "faq", "revisions": 1}


async def _command_ms(folder: Path, command: str, typed: str, environment: dict[str, str]) -> float:
    if command.startswith("restore"):
        environment = environment | {"VOICEFLOW_DATA_DIR": "restored"}
    options = {"cwd": folder, "env": clean_environment(**environment), "input": typed, "text": True}
    began_s = time.perf_counter()
    done = await asyncio.to_thread(subprocess.run, [*VOICEFLOW, *shlex.split(command)], capture_output=True, **options)
    # From these two, 1 is a verdict: there is no Twilio account, and the stand-in model never moves on.
    verdict = done.returncode == 1 and command.startswith(("doctor", "simulate")) and "Traceback" not in done.stderr
    if done.returncode and not verdict:
        raise RuntimeError(f"`voiceflow {command}` failed: {done.stdout[-500:]}{done.stderr[-500:]}")
    return (time.perf_counter() - began_s) * 1000


async def _routes_ms(node: Client, known: dict[str, object]) -> dict[str, float]:
    times_ms = {}
    recorded_id = (await node.get("/api/calls?channel=phone&limit=1"))["items"][0]["id"]
    for route, methods in sorted((await node.get("/openapi.json"))["paths"].items()):
        if "get" in methods and route not in _NOT_TIMED:
            path = re.sub(r"(\w+)/\{\w+\}", lambda found: f"{found[1]}/{known[found[1]]}", route)
            path = route.format(id=recorded_id) if route.endswith("/recording") else path
            times_ms[f"GET {route}"] = statistics.median([await timed_ms(node, path) for _ in range(3)])
    return times_ms


async def measure(folder: Path, size: Size) -> dict[str, float]:
    for name, text in _files(size).items():
        (folder / name).write_text(text)
    async with run_standins(script=scripted()) as standins:
        addresses = {name.lower(): value for name, value in standins.env.items()}
        data = {"data_dir": folder / "voiceflow-data", "admin_key": ADMIN_KEY}
        async with running_server(IsolatedSettings(**data, **addresses)) as node:
            known = await _furnish(node, folder, size)
        environment, began_s = ENVIRONMENT | standins.env | {"VOICEFLOW_ADMIN_KEY": ADMIN_KEY}, time.perf_counter()
        async with serve_process(folder, **environment) as node:
            times_ms = {"voiceflow serve (until it listens)": (time.perf_counter() - began_s) * 1000}
            environment["VOICEFLOW_URL"], typed = node.url, "/dtmf 9\n" * size.turns
            for command in _COMMANDS:
                took_ms = await _command_ms(folder, command.format(url=node.url), typed, environment)
                times_ms[f"voiceflow {command.removesuffix(' --url {url}')}"] = took_ms
            return times_ms | await _routes_ms(node, known)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--scale", type=float, default=1, help="multiplies both sizes")
    usual, columns = Size().times(parser.parse_args().scale), []
    for size in (usual, usual.times(10)):
        print(size, file=sys.stderr)
        with tempfile.TemporaryDirectory() as folder:
            columns.append(asyncio.run(measure(Path(folder), size)))
    print("| Interface | Usual, ms | Ten times, ms | Growth |\n|---|--:|--:|--:|")
    for name, usual_ms in columns[0].items():
        print(f"| `{name}` | {usual_ms:,.0f} | {columns[1][name]:,.0f} | {columns[1][name] / usual_ms:.1f} |")


if __name__ == "__main__":
    main()
