import asyncio
import json

import pytest
from typer.testing import CliRunner

from tests.support.standins import run_standins, scripted
from voiceflow.cli.eval_command import app
from voiceflow.errors import InputError
from voiceflow.evals.decision_cases import read_cases

FIELDS = [
    {"name": "city", "type": "string", "description": "The city"},
    {"name": "seats", "type": "integer", "description": "Number of seats"},
]


def case(utterance, expected, kind="trip", **more):
    return {
        "kind": kind,
        "history": [{"role": "agent", "text": "Which city, and how many seats?"}],
        "utterance": utterance,
        "paths": [
            {"to": "given", "condition": "The caller gave both.", "collect": FIELDS},
            {"to": "human", "condition": "The caller asks for a person."},
        ],
        "expected": expected,
        **more,
    }


CASES = [
    case("Two seats to Boston", "given", expected_fields={"city": "boston.", "seats": 3}),
    case(
        "Three seats to NYC", "given", expected_fields={"city": "New York", "seats": 3}, also_accepted={"city": ["NYC"]}
    ),
    case("To Denver", "stay"),
    case("Get me an operator", "stay", kind="mislabelled"),
]
TEXT = "".join(json.dumps(one) + "\n" for one in CASES)


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
    path = tmp_path / "cases.jsonl"
    path.write_text(TEXT)
    return path


def test_moves_and_values_are_scored_apart_and_a_missing_value_is_a_stay(file):
    scores = json.loads(CliRunner().invoke(app, [str(file), "--json"]).stdout)
    assert (scores["accuracy"], scores["wrong_moves"], scores["field_accuracy"]) == (0.75, 0.25, 0.75)
    assert scores["by_kind"]["trip"]["accuracy"] == 1
    assert sum(row["cases"] for row in scores["reliability"]) == 4
    assert [miss["id"] for miss in scores["misses"]] == ["line 1", "line 4"]


def test_the_tables_name_each_kind_and_miss(file):
    shown = CliRunner().invoke(app, [str(file), "--misses"]).stdout
    assert all(words in shown for words in ("mislabelled", "75.0%", "line 4: Get me an operator"))


def test_a_provider_without_a_key_is_refused_rather_than_scored_as_the_keyless_model(file):
    with pytest.raises(InputError, match="openai is not connected"):
        CliRunner().invoke(app, [str(file), "--provider", "openai"], catch_exceptions=False)


async def test_a_configured_model_is_scored_and_its_failures_are_not_stays(file):
    async with run_standins(script=scripted({"operator": "human"})) as standins:

        def run():
            return CliRunner().invoke(app, [str(file), "--json"], env=standins.env)

        scores = json.loads((await asyncio.to_thread(run)).stdout)
        assert (scores["accuracy"], scores["wrong_moves"], scores["errors"]) == (0.25, 0.25, 0)
        standins.world.faults["model"].append("500")
        result = await asyncio.to_thread(run)
        assert (result.exit_code, json.loads(result.stdout)["errors"]) == (1, 1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(file, encoding):
    clean = read_cases(file)
    file.write_bytes((TEXT + "\n").replace("\n", "\r\n").encode(encoding))
    assert read_cases(file) == clean


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n", "no cases"),
        (TEXT + "{oops", ":5: each line must be one whole JSON object"),
        ('{"utterance": "hi", "expected": "stay"}', ":1: paths: Field required"),
        (json.dumps(case("hi", "nowhere")), "'nowhere', which is neither"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(file, text, cause):
    file.write_text(text)
    with pytest.raises(InputError, match=cause):
        read_cases(file)
