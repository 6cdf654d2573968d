"""The command line: `python -m bench.rig providers | call | selftest`."""

import argparse
import asyncio
import json
import sys
from contextlib import suppress
from pathlib import Path

import aiohttp

from . import report, scenario, selftest
from .caller.dial import Target
from .measure import Result, holds, is_clean, measure
from .standins import server
from .standins.common import World


def _parser() -> argparse.ArgumentParser:
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument("--scenario", type=Path, default=scenario.DEFAULT, help="a scenario's name, folder or file")
    shared.add_argument("--port", type=int, default=server.DEFAULT_PORT, help="first of the stand-ins' three ports")
    parser = argparse.ArgumentParser(prog="python -m bench.rig")
    commands = parser.add_subparsers(required=True)

    providers = commands.add_parser("providers", parents=[shared], help="run the stand-ins and print their settings")
    providers.add_argument("--env-only", action="store_true", help="print the settings and exit")
    providers.add_argument("--hard", action="store_true", help="jitter, limits, noise, echo, coughs and murmurs")
    providers.set_defaults(run=_providers)

    call = commands.add_parser("call", parents=[shared], help="place calls and measure them")
    call.add_argument("--webhook", default="", help="the voice webhook's URL")
    call.add_argument("--stream", default="", help="a websocket URL to use instead of the one in the TwiML")
    call.add_argument("--to", default=Target.to, help="the number called")
    call.add_argument("--param", action="append", default=[], metavar="NAME=VALUE", help="a stream parameter")
    call.add_argument("--pid", type=int, help="the server's process, for CPU and memory")
    call.add_argument("--calls", type=int, nargs="+", default=[1], metavar="N", help="calls at once; several: a ladder")
    call.add_argument("--repeat", type=int, default=1, help="calls in a row on each line")
    call.add_argument("--baseline", type=Path, help="the JSON of a one-call run, to judge a load against")
    call.add_argument("--pause-ms", type=int, help="replace the length of the mid-sentence pauses")
    call.add_argument("--json", type=Path, help="write the result here (a list, for a ladder)")
    call.set_defaults(run=_call)

    check = commands.add_parser("selftest", parents=[shared], help="check the rig against bots of known behaviour")
    check.set_defaults(run=lambda args: selftest.run(scenario.load(args.scenario)))
    return parser


def _environment(port: int) -> dict[str, str]:
    return server.environment(range(port, port + 3))


def _print_exports(settings: dict[str, str]) -> None:
    print("\n".join(f"export {name}={value}" for name, value in settings.items()), end="\n\n", flush=True)


async def _providers(args: argparse.Namespace) -> bool:
    if args.env_only:
        _print_exports(_environment(args.port))
        return True
    async with server.serve(World(scenario.load(args.scenario), args.hard, limits=args.hard), args.port) as settings:
        _print_exports(settings)
        return await asyncio.Event().wait()


async def _call(args: argparse.Namespace) -> bool:
    if not (args.webhook or args.stream):
        raise ValueError("give --webhook or --stream")
    script = scenario.load(args.scenario)
    if args.pause_ms:
        script = script.with_pauses(args.pause_ms)
    target = Target(args.webhook, args.stream, args.to, dict(pair.split("=", 1) for pair in args.param))
    baseline: Result | None = json.loads(args.baseline.read_text()) if args.baseline else None
    results: list[Result] = []
    for calls in args.calls:
        result = await measure(script, target, _environment(args.port)["TWILIO_BASE_URL"], calls, args.repeat, args.pid)
        results.append(result)
        print(report.table(result))
        if baseline:
            result["holds"] = holds(result, baseline)
            print(f"{'load':<16}{'holds' if result['holds'] else 'does not hold'} at {calls} calls\n", flush=True)
            if not result["holds"]:
                break
        elif calls == 1:
            baseline = result
    if args.json:
        args.json.write_text(json.dumps(results if len(args.calls) > 1 else results[0], indent=1) + "\n")
    return all(is_clean(result) and result.get("holds", True) for result in results)


def main() -> None:
    args = _parser().parse_args()
    try:
        with suppress(KeyboardInterrupt):
            sys.exit(0 if asyncio.run(args.run(args)) else 1)
    except aiohttp.ClientConnectionError as error:
        sys.exit(f"{error}\nIs `python -m bench.rig providers` running?")
    except (ValueError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
