"""Scenario results as text and as JUnit XML."""

import json
import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from voiceflow.evals.results import Failure, ScenarioResult

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def failure_lines(failure: Failure) -> list[str]:
    expected, actual = (json.dumps(value, ensure_ascii=False) for value in (failure.expected, failure.actual))
    return [
        f"{f'turn {failure.turn}' if failure.turn else 'at the end'}: {failure.what}",
        f"  expected  {expected}",
        f"  actual    {actual}",
        *(f"  because   {line}" for line in failure.reasoning.splitlines()),
    ]


def junit_xml(suite_name: str, results: Sequence[ScenarioResult]) -> str:
    counts = {"tests": str(len(results)), "failures": str(sum(not result.passed for result in results)), "errors": "0"}
    root = Element("testsuites", counts)
    suite = SubElement(root, "testsuite", counts, name=suite_name)
    for result in results:
        case = SubElement(suite, "testcase", classname=suite_name, name=result.name)
        if lines := [line for failure in result.failures for line in failure_lines(failure)]:
            SubElement(case, "failure", message=" ".join(" ".join(lines[:3]).split())).text = "\n".join(lines)
            SubElement(case, "system-out").text = "\n".join(f"{line.role}: {line.text}" for line in result.transcript)
    indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + _NOT_IN_XML.sub(" ", tostring(root, encoding="unicode")) + "\n"
