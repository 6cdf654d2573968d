"""Times `voiceflow test` from start to exit, on scenarios that need no model.

python -m bench.scenario_speed [--scenarios 500 5000]
"""

import argparse
import json
import resource
import subprocess
import tempfile
import time
from pathlib import Path

from tests.support.ordering import order_line
from tests.support.server import VOICEFLOW, clean_environment


def scenario(number: int) -> dict[str, object]:
    """Three turns, a branch, and a mocked write or a transfer."""
    in_debt = number % 2 == 0
    turns = [
        {"say": f"Hello, this is call {number}", "expect": {"step": "menu", "contains": ["Press a key"]}},
        {"silence": True},
        {"dtmf": "1", "expect": {"transfer": True} if in_debt else {"tool": "order", "step": "done"}},
    ]
    mocks = {"order": {"body": {"id": number}}}
    return {"name": f"call {number}", "variables": {"balance": 900 * in_debt}, "mocks": mocks, "turns": turns}


def children_cpu_s() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenarios", type=int, nargs="+", default=[500, 5000])
    for count in parser.parse_args().scenarios:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "agent.json").write_text(json.dumps(order_line(scenarios=list(map(scenario, range(count))))))
            began_s, cpu_before_s = time.perf_counter(), children_cpu_s()
            command = [*VOICEFLOW, "test", "agent.json", "--json"]
            output = subprocess.check_output(command, cwd=folder, env=clean_environment())
            took_s, cpu_s = time.perf_counter() - began_s, children_cpu_s() - cpu_before_s
        print(f"{json.loads(output)['passed']} of {count} passed in {took_s:.2f} s ({cpu_s:.2f} s of CPU)")


if __name__ == "__main__":
    main()
