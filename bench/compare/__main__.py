"""`python -m bench.compare`."""

import argparse
import asyncio
import json
import subprocess
import sys
from dataclasses import asdict, replace
from pathlib import Path

from bench.compare import bots, chart, figures
from bench.compare.bots import BENCH, OURS, PEERS, BenchError
from bench.compare.figures import Runs
from bench.rig import report, scenario
from bench.rig.measure import Result, holds, measure

SCENARIOS = ("dental", "courier", "restaurant")
_LONG_PAUSE_MS = 1000


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m bench.compare", description="Compare this server with its peers.")
    add = parser.add_argument
    add("--bots", nargs="+", choices=[OURS, *PEERS], default=[OURS, "livekit", "pipecat"])
    add("--scenarios", nargs="+", choices=SCENARIOS, default=SCENARIOS, help="loads run on the first")
    add(
        "--loads",
        nargs="*",
        type=int,
        default=[32, 40, 64, 100, 128],
        metavar="N",
        help="calls at once, until one fails",
    )
    add("--repeat", type=int, default=1, help="single calls in a row on each scenario")
    add("--no-long-pauses", action="store_true", help=f"skip the calls with {_LONG_PAUSE_MS} ms pauses")
    add("--hard", action="store_true", help="use the hard rig")
    add("--out", type=Path, default=BENCH / "out", help="the folder for the table, chart, results and logs")
    return parser


async def _run(name: str, scenario_name: str, args: argparse.Namespace, core: int | None, runs: Runs) -> None:
    script, log = scenario.load(scenario_name), args.out / f"{name}-{scenario_name}.log"
    with bots.standins(scenario_name, args.hard) as settings:
        async with bots.running(name, scenario_name, settings, core, log) as bot:

            async def shown(label: str, script: scenario.Scenario, calls: int = 1, repeat: int = 1) -> Result:
                result = await measure(script, bot.target, settings["TWILIO_BASE_URL"], calls, repeat, bot.pid)
                print(f"== {name}, {label}\n{report.table(result)}\n", flush=True)
                return result

            warm_up = replace(script, turns=script.turns[:1])
            if errors := (await measure(warm_up, bot.target, settings["TWILIO_BASE_URL"]))["errors"]:
                raise BenchError(f"{name} did not take the warm-up call ({errors[0]}): see {log}")
            single = await shown("one call", script, repeat=args.repeat)
            runs.single.append(single)
            if name == OURS and not single["errors"]:
                runs.record_errors_ms += figures.record_errors_ms(single, await bot.latest_records(args.repeat))
            if not args.no_long_pauses:
                runs.long_pauses.append(await shown("long pauses", script.with_pauses(_LONG_PAUSE_MS)))
            for calls in args.loads if scenario_name == args.scenarios[0] else ():
                load = await shown(f"{calls} calls", script, calls)
                runs.loads.append(load | {"holds": holds(load, single)})
                if not runs.loads[-1]["holds"]:
                    break


def _save(results: dict[str, Runs], args: argparse.Namespace) -> str:
    title = f"{'Hard' if args.hard else 'Standard'} rig: {', '.join(args.scenarios)}"
    text = f"{title}\n\n{figures.table(results)}\n"
    for name, runs in results.items():
        if overloaded := [one["concurrent"] for one in runs.single + runs.loads if one["rig"]["overloaded"]]:
            text += f"\nThe rig itself fell behind in {name}'s runs with these numbers of calls: {overloaded}.\n"
    stem = args.out / ("compare-hard" if args.hard else "compare")
    stem.with_suffix(".md").write_text(text)
    stem.with_suffix(".svg").write_text(chart.svg(results, title))
    stem.with_suffix(".json").write_text(json.dumps({name: asdict(runs) for name, runs in results.items()}))
    return f"{text}\nSaved as {stem}.md, .svg and .json"


def main() -> None:
    args = _parser().parse_args()
    results = {name: Runs() for name in args.bots}
    try:
        args.out.mkdir(parents=True, exist_ok=True)
        for peer in PEERS.keys() & args.bots:
            bots.install(peer)
        if (core := bots.reserve_core()) is None:
            print("No core can be reserved here, so the figures for load do not mean one core.", file=sys.stderr)
        for scenario_name in args.scenarios:
            for name, runs in results.items():
                asyncio.run(_run(name, scenario_name, args, core, runs))
    except (BenchError, OSError, subprocess.CalledProcessError, KeyboardInterrupt) as error:
        sys.exit(str(error) or "interrupted")
    finally:
        if any(runs.single for runs in results.values()):
            print(_save(results, args))


if __name__ == "__main__":
    main()
