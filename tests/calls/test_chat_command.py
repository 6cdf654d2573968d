import json
import os
import subprocess
import sys

import pytest

from voiceflow.cli.chat_command import parse_line
from voiceflow.errors import InputError

AGENT = """
name: Menu
first_step: menu
languages: [en, es]
variables: {who: {default: there}}
steps:
  - id: menu
    type: line
    say: {en: "Hi {who}. Press 1.", es: "Hola {who}. Pulse 1."}
    paths:
      - {type: rule, to: bye, rules: [{field: _digits, op: eq, value: 1}]}
      - {type: event, to: bye, event: paid}
  - {id: bye, type: line, say: {en: Bye., es: Adiós.}, tool: hang_up}
"""


def chat(tmp_path, lines, *options):
    (tmp_path / "agent.yaml").write_text(AGENT, encoding="utf-8")
    command = [sys.executable, "-c", "from voiceflow.cli.main import main; main()", "chat", "agent.yaml", *options]
    environment = {name: value for name, value in os.environ.items() if "API_KEY" not in name}
    return subprocess.run(command, input=lines, capture_output=True, encoding="utf-8", cwd=tmp_path, env=environment)


def test_json_is_the_record_alone_and_the_language_follows_the_text(tmp_path):
    lines = '\ufeff/silence\r\n\r\nhola, quiero una cita por favor\r\n/event paid {"amount": 5}\r\n'
    record = json.loads(chat(tmp_path, lines, "--json", "--var", "who=Sam").stdout)
    said = [entry["text"] for entry in record["transcript"] if entry["role"] == "agent"]
    assert said == ["Hi Sam. Press 1.", "Hi Sam. Press 1.", "Hola Sam. Pulse 1.", "Adiós."]
    assert (record["step_path"], record["collected_fields"]) == (["menu", "bye"], {"amount": 5})


def test_each_decision_is_shown_beside_the_reply(tmp_path):
    assert 'menu -> bye (rule): The rule holds: _digits ("1") eq 1\nagent  Bye.' in chat(tmp_path, "/dtmf 1\n").stdout


def test_an_unknown_event_is_one_line_that_names_it(tmp_path):
    result = chat(tmp_path, "/event piad\n", "--json")
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert "piad" in result.stderr


@pytest.mark.parametrize("data", ["5", "{paid}", '{"a": "\\ud800"}', '{"a":' * 300 + "1" + "}" * 300], ids=range(4))
def test_event_data_that_a_record_could_not_hold_is_refused(data):
    with pytest.raises(InputError, match="event's data"):
        parse_line(f"/event paid {data}")
