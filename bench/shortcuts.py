"""How many turns each decision shortcut takes, and how many of those it gets wrong.

python -m bench.shortcuts CASES.jsonl
"""

import argparse
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median
from time import process_time

from voiceflow.engine.inputs import Decided
from voiceflow.errors import InputError
from voiceflow.evals.decision_cases import Case, pose, read_cases
from voiceflow.evals.decision_scores import Result, result_of
from voiceflow.flow.model import ModelChoice
from voiceflow.providers.shortcuts import guess, sure_decision, warm_up

MOST_ERROR = 0.01


def measure(cases: list[Case]) -> tuple[dict[str, list[Result]], dict[str, list[float]]]:
    """The turns that each shortcut took, and the CPU microseconds of each function on every turn."""
    taken: dict[str, list[Result]] = defaultdict(list)
    cpu_us: dict[str, list[float]] = defaultdict(list)
    for case in cases:
        for decide in (sure_decision, guess):
            conversation, asked = pose(case, ModelChoice())
            started = process_time()
            decision = decide(asked.request)
            cpu_us[decide.__name__].append(1e6 * (process_time() - started))
            if decision:
                conversation.handle(Decided(asked.id, decision), 0)
                taken["guess" if decide is guess else decision.reasoning].append(result_of(case, conversation, 0))
    return taken, cpu_us


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    try:
        cases = read_cases(parser.parse_args().cases)
    except (InputError, OSError) as error:
        parser.error(str(error))
    warm_up()
    taken, cpu_us = measure(cases)
    guesses = taken.pop("guess", [])
    rows = {**taken, "All shortcuts": [result for results in taken.values() for result in results]}
    print(f"{'':56}{'turns':>6}{'share':>8}{'wrong':>7}")
    too_wrong = False
    for name, results in (*rows.items(), ("Guess (never acted on)", guesses)):
        wrong = sum(not result.right or bool(result.wrong_fields) for result in results)
        print(f"{name:56}{len(results):6}{len(results) / len(cases):8.1%}{wrong:7}")
        too_wrong |= name in rows and wrong > 0 and wrong >= MOST_ERROR * len(results)
    for name, times in cpu_us.items():
        print(f"{name}: {median(times):.0f} microseconds of CPU at the median, {max(times):.0f} at most")
    return int(too_wrong)


if __name__ == "__main__":
    sys.exit(main())
