"""Times the studio in Chromium: opening, dragging and typing in a large flow, and paging through many calls.

python -m bench.studio_speed [--steps 300 3000] [--calls 100000]

Each figure is a median: the wait as a person sees it, then the CPU time of the page's main thread within that wait.
"""

import argparse
import asyncio
import random
import statistics
import tempfile
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from playwright.async_api import CDPSession, Page

from bench.call_history import fill
from tests.support.server import ADMIN_KEY, Client, IsolatedSettings, running_server
from tests.support.studio import chromium, studio_page

_RUNS = 5
_STROKES = 30
_UNTIL_PAINTED = """(selector) => new Promise((resolve) => {
    const look = () => requestAnimationFrame(document.querySelector(selector) ? () => setTimeout(resolve) : look);
    look();
})"""


def large_flow(count: int, *, placed: bool) -> dict[str, Any]:
    """Menus within menus. Each step also has a path to some other step, so that lines cross the whole flow."""
    choose = random.Random(1)

    def step(number: int) -> dict[str, Any]:
        targets = {child for child in (2 * number + 1, 2 * number + 2) if child < count} | {choose.randrange(count)}
        paths = [{"type": "ai", "to": f"step_{to}", "when": f"The caller asks about topic {to}"} for to in targets]
        position = {"position": {"x": number % 20 * 320, "y": number // 20 * 190}} if placed else {}
        return {"id": f"step_{number}", "type": "line", "say": f"Question {number}?", "paths": paths, **position}

    return {"name": "Large", "first_step": "step_0", "steps": [step(number) for number in range(count)]}


class Stopwatch:
    def __init__(self, page: Page, devtools: CDPSession) -> None:
        self.page, self._devtools = page, devtools

    async def _cpu_s(self) -> float:
        metrics = (await self._devtools.send("Performance.getMetrics"))["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")

    async def report(self, title: str, runs: int, act: Callable[[int], Awaitable[str]], *, fresh: bool = False) -> None:
        """`act` returns a selector for what it waits to see. `fresh`: from a blank page, with an empty cache."""
        waits_s, cpus_s = [], []
        for run in range(runs):
            if fresh:
                await self.page.goto("/healthz")
                await self._devtools.send("Network.clearBrowserCache")
            cpu_s, began_s = 0 if fresh else await self._cpu_s(), time.perf_counter()
            await self.page.evaluate(_UNTIL_PAINTED, await act(run))
            waits_s.append(time.perf_counter() - began_s)
            cpus_s.append(await self._cpu_s() - cpu_s)
        wait_ms, cpu_ms = (1000 * statistics.median(times_s) for times_s in (waits_s, cpus_s))
        print(f"{wait_ms:7.0f} ms {cpu_ms:7.0f} ms CPU  {title}", flush=True)

    async def report_opening(self, title: str, path: str, selector: str) -> None:
        async def visit(_: int) -> str:
            await self.page.goto(path, wait_until="commit")
            return selector

        await self.report(title, _RUNS, visit, fresh=True)


async def time_builder(watch: Stopwatch, node: Client, count: int) -> None:
    page, first = watch.page, '.react-flow__node[data-id="step_0"]'
    for placed in (False, True):
        agent = await node.post("/api/agents", large_flow(count, placed=placed))
        title = f"open {count} steps" + ("" if placed else " that have no positions")
        await watch.report_opening(title, f"/agents/{agent['id']}/flow", first)

    async def drag(stroke: int) -> str:
        await page.mouse.move(box["x"] + 60 + 4 * stroke, box["y"] + 30 + 4 * stroke)
        return first

    async def type_a_letter(_: int) -> str:
        await page.keyboard.press("a")
        return first

    box = await page.locator(first).bounding_box()
    await page.locator(first).click()
    await page.mouse.down()
    await watch.report(f"one frame of a drag, {count} steps", _STROKES, drag)
    await page.mouse.up()
    await page.locator(".side textarea").first.click()
    await watch.report(f"one letter typed, {count} steps", _STROKES, type_a_letter)


async def time_history(watch: Stopwatch, node: Client, count: int) -> None:
    await fill(node.context, count)
    await watch.report_opening(f"open the history of {count} calls", "/calls", ".row-link")

    async def turn_the_page(_: int) -> str:
        shown = await watch.page.evaluate("""() => {
            [...document.querySelectorAll("button")].find((button) => button.textContent === "Next").click();
            return document.querySelector(".row-link").getAttribute("href");
        }""")
        return f'tr:first-child .row-link:not([href="{shown}"])'

    await watch.report(f"the next page of {count} calls", min(_STROKES, count // 50 - 1), turn_the_page)


async def measure(folder: str, step_counts: list[int], calls: int) -> None:
    settings = IsolatedSettings(data_dir=Path(folder), admin_key=ADMIN_KEY)
    async with running_server(settings) as node, chromium() as browser, studio_page(browser, node) as page:
        page.set_default_timeout(120_000)
        devtools = await page.context.new_cdp_session(page)
        await devtools.send("Performance.enable")
        for count in step_counts:
            await time_builder(Stopwatch(page, devtools), node, count)
        await time_history(Stopwatch(page, devtools), node, calls)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, nargs="*", default=[300, 3000])
    parser.add_argument("--calls", type=int, default=100_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(measure(folder, arguments.steps, arguments.calls))


if __name__ == "__main__":
    main()
