"""Times Check, in process, on generated agents of 1,000 and 5,000 steps: `python -m bench.check_speed`."""

import json
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from voiceflow.flow.check import check
from voiceflow.flow.document import dump_yaml, parse_document

RUNS = 9
MOST_MS, MOST_GROWTH = 100, 7


def agent_of(count: int) -> dict[str, Any]:
    """A chain of questions, branches, actions and lines, with ways back and a value for every fourth step."""
    steps: list[dict[str, Any]] = []
    for at in range(count - 1):
        on, back, name = f"s{at + 1}", f"s{at - at % 4}", f"value{at // 4}"
        collect = [{"name": name, "type": "number"}]
        question = [
            {"type": "rule", "to": f"s{count - 1}", "rules": [{"field": "_step_turns", "op": "gte", "value": 4}]},
            {"type": "ai", "to": on, "when": f"The caller gives number {at}", "collect": collect},
            {"type": "ai", "to": "s0", "when": "The caller wants to start again"},
        ]
        too_high = {"type": "rule", "to": back, "rules": [{"field": name, "op": "gt", "value": at}]}
        done = {"type": "outcome", "outcome": "ok", "to": on}
        kinds = (
            {"type": "reply", "instructions": f"Ask for number {at}.", "paths": question},
            {"type": "branch", "paths": [too_high, {"type": "always", "to": on}]},
            {"type": "action", "tool": "look_up", "paths": [done, {"type": "always", "to": back}]},
            {"type": "line", "say": f"I have {{{name}}}.", "paths": [{"type": "always", "to": on}]},
        )
        steps.append({"id": f"s{at}", "position": {"x": at, "y": 0}, **kinds[at % 4]})
    steps.append({"id": f"s{count - 1}", "type": "line", "say": "Goodbye.", "tool": "hang_up"})
    return {
        "name": "Large",
        "tools": [{"name": "look_up", "type": "http", "url": "https://example.com/"}],
        "anywhere": [{"type": "ai", "to": f"s{count - 1}", "when": "The caller says goodbye"}],
        "first_step": "s0",
        "steps": steps,
    }


def least_cpu_ms(work: Callable[[], object]) -> float:
    times = []
    for _ in range(RUNS):
        start = time.process_time()
        work()
        times.append((time.process_time() - start) * 1000)
    return min(times)


def main() -> None:
    check_ms = {}
    print("steps   check   with a wrong kind   read JSON   read YAML   (ms of CPU, least of 9 runs)")
    for count in (1000, 5000):
        agent = agent_of(count)
        assert check(agent) == []
        spoiled = agent | {"steps": [agent["steps"][0] | {"wait": "maybe"}, *agent["steps"][1:]]}
        check_ms[count], wrong_ms = (least_cpu_ms(partial(check, value)) for value in (agent, spoiled))
        json_ms, yaml_ms = (least_cpu_ms(partial(parse_document, write(agent))) for write in (json.dumps, dump_yaml))
        print(f"{count:5} {check_ms[count]:7.0f} {wrong_ms:19.0f} {json_ms:11.0f} {yaml_ms:11.0f}")
    growth = check_ms[5000] / check_ms[1000]
    print(f"5,000 steps take {growth:.1f} times as long as 1,000")
    if check_ms[1000] > MOST_MS or growth > MOST_GROWTH:
        sys.exit(f"over the budget of {MOST_MS} ms and {MOST_GROWTH} times")


if __name__ == "__main__":
    main()
