import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.checking import SOUND
from tests.support.importing import Walk, imported, remarks, step_of
from tests.support.spoiling import spoiled
from voiceflow.engine.inputs import EventArrived, Silence
from voiceflow.errors import InputError
from voiceflow.flow.document import parse_document
from voiceflow.flow.importers import import_flow

BOLNA = parse_document("""
agent_config:
  agent_name: Bikes
  agent_welcome_message: Hello {name}.
  tasks:
    - tools_config:
        api_tools:
          tools: '[{"name": "transfer_call_desk"}, {"name": "order", "parameters": {"properties": {"size": {}}}}]'
          tools_params:
            transfer_call_desk: {param: {call_transfer_number: "+15555550123"}, scope: node, nodes: [desk]}
            order: {url: "https://example.com/", api_token: Bearer LEAK, param: '{"s": %(size)s, "c": "%(call_sid)s"}'}
        llm_agent:
          llm_config:
            current_node_id: hello
            context_data: {recipient_data: {timezone: Asia/Tokyo}}
            nodes:
              - id: hello
                prompt: Ask what they need.
                edges:
                  - {to_node_id: sort, condition: Wants a bike, parameters: {size: number}}
                  - {to_node_id: bye, condition_type: event, event_name: closed}
                  - to_node_id: bye
                    condition_type: expression
                    priority: 2
                    expression: {conditions: [{variable: _silence_repeats, operator: gte, value: 1}]}
                  - to_node_id: desk
                    condition_type: expression
                    priority: 1
                    expression:
                      conditions:
                        - {variable: recipient_data.vip, operator: exists}
                        - {variable: recipient_data.current_hour, operator: eq, value: 8}
              - id: sort
                node_type: router
                edges:
                  - {to_node_id: bye, condition_type: unconditional}
                  - to_node_id: desk
                    condition_type: expression
                    expression: {logic: or, conditions: [{variable: size, operator: gt, value: 60}]}
              - {id: desk, prompt: Put them through., function_call: transfer_call_desk}
              - {id: bye, node_type: static, static_message: {hi: अलविदा, en: Bye.}, function_call: end_call}
""").value
PIPECAT = r"""
initial_node: hello
global_functions: [{name: quit, transition_only: true, description: Wants to stop, transition_to: bye}]
flows:
  pay:
    initial_node: card
    nodes:
      card: {functions: [{name: paid, transition_only: true, description: Has paid, transition_to: return}]}
nodes:
  hello:
    role_message: You sell tickets for {{ venue }}.
    task_messages: [{role: developer, content: Ask for a day.}]
    pre_actions: [{type: tts_say, text: 'Welcome to {{ venue }}, \{{ not }}.'}]
    functions:
      - {name: check_seats, transition_to: {field: free, cases: {true: checkout}}}
  checkout: {flow: pay, return_to: bye}
  bye:
    role_message: You are brief.
    task_messages: [{role: developer, content: Thank them.}]
    post_actions: [{type: tts_say, text: Bye.}, {type: end_conversation}]
"""
OLD_PIPECAT = parse_document("""
initial_node: start
nodes:
  start:
    role_messages: [{role: system, content: You book rooms.}]
    functions:
      - type: function
        function:
          {name: keep, description: Keep the nights, transition_to: end,
           parameters: {properties: {nights: {type: integer, maximum: 9}}, required: [nights]}}
  end: {post_actions: [{type: end_conversation}]}
""").value
EDITOR = parse_document("""
meta: {name: Quiz}
nodes:
  - {id: end, type: end, position: {x: 5, y: 6}, data: {}}
  - id: ask
    type: initial
    data:
      functions:
        - {name: again, description: Wants another, next_node_id: ask, properties: {topic: {enum: [art, maps]}}}
        - name: score
          description: Has answered
          decision:
            action: result = score()
            conditions: [{operator: in, value: "['good', 'great']", next_node_id: end}]
            default_next_node_id: ask
""").value
DOGRAH = parse_document("""
name: Survey
workflow_definition:
  nodes:
    - {id: "7", type: globalNode, data: {prompt: Be warm.}}
    - {id: "8", type: webhook, data: {endpoint_url: "https://example.com/LEAK"}}
    - {id: "2", type: endCall, position: {x: 1, y: 2}, data: {prompt: Thank them.}}
    - id: "1"
      type: startCall
      data:
        greeting: "Hi {{initial_context.name | fallback:there}}."
        prompt: Ask for a score.
        extraction_enabled: true
        extraction_variables: [{name: score, type: number}]
  edges:
    - {source: "1", target: "2", data: {condition: Gave a score, transition_speech: "A {{score}}!"}}
""").value


@pytest.mark.parametrize(("size", "route"), [(50, "hello sort bye"), (61, "hello sort desk")])
def test_bolna_collects_then_routes_by_rule_before_always(size, route):
    walk = Walk(BOLNA, name="Al")
    walk.answer("Wants a bike", size=size)
    assert (walk.heard[0], walk.route) == ("Hello Al.", route)
    assert walk.conversation.ended or walk.asked.tool.number == "+15555550123"


@pytest.mark.parametrize(
    ("variables", "happened", "step"),
    [({}, Silence(), "bye"), ({"vip": "y"}, Silence(), "desk"), ({}, EventArrived("closed"), "bye")],
)
def test_bolna_priorities_built_in_fields_and_events_carry_over(variables, happened, step):
    walk = Walk(BOLNA, **variables)
    walk.tell(happened)
    assert walk.step == step


def test_bolna_tools_keep_their_scope_and_body_and_lose_their_token():
    result = imported(BOLNA)
    assert (step_of(result, "hello")["tools"], result.agent["languages"]) == (["order"], ["en", "hi"])
    assert result.agent["tools"][1]["body"] == {"s": "{size}", "c": "{_call_id}"}
    assert "LEAK" not in repr(result)


def test_pipecat_switches_on_a_result_and_returns_from_a_subflow():
    walk = Walk(PIPECAT, venue="Odeon", free="True")
    walk.answer("check seats")
    walk.answer("Has paid")
    assert walk.route == "hello_intro hello hello_check_seats checkout card bye bye_after"
    assert (walk.heard, walk.conversation.ended) == (["Welcome to Odeon, { { not } }.", "Bye."], True)


def test_pipecat_stays_without_a_match_and_offers_global_functions():
    walk = Walk(PIPECAT, venue="Odeon")
    walk.answer("check seats")
    assert (walk.step, len(walk.heard)) == ("hello", 1)
    walk.answer("Wants to stop")
    assert walk.conversation.ended


def test_a_pipecat_role_holds_until_the_next():
    result = imported(PIPECAT)
    assert step_of(result, "card")["instructions"] == "You sell tickets for {{ venue }}."
    assert step_of(result, "bye")["instructions"] == "You are brief.\n\nThank them."


def test_an_include_is_a_todo_and_is_not_followed(tmp_path):
    (other := tmp_path / "pay.yaml").write_text("initial_node: LEAK\nnodes: {LEAK: {}}")
    result = imported(f"initial_node: a\nflows: {{pay: !include {other}}}\nnodes: {{a: {{flow: pay}}}}")
    assert "another file" in remarks(result, "todo")
    assert "LEAK" not in repr(result)


def test_older_pipecat_parameters_are_waited_for():
    walk = Walk(OLD_PIPECAT)
    walk.answer("Keep the nights")
    assert walk.step == "start"
    walk.answer("Keep the nights", nights=2)
    assert (walk.record.collected_fields, walk.conversation.ended) == ({"nights": 2}, True)


@pytest.mark.parametrize(("result", "last"), [("great", "end"), ("poor", "ask")])
def test_the_editors_decisions_become_branches(result, last):
    walk = Walk(EDITOR, result=result)
    walk.answer("Wants another", topic="maps")
    walk.answer("Has answered")
    assert walk.route == f"ask ask ask_score {last}"


def test_dograh_greets_extracts_and_speaks_on_the_way():
    walk = Walk(DOGRAH)
    walk.answer("Gave a score", score=9)
    assert (walk.route, walk.heard[0], walk.conversation.ended) == ("step_1 step_1_leaving step_2", "Hi there.", True)
    assert walk.heard[1] in ("A 9!", "A nine!")
    result = imported(DOGRAH)
    assert (result.agent["briefing"], "webhook" in remarks(result, "dropped")) == ("Be warm.", True)


def test_one_of_our_own_files_comes_back_as_it_is():
    assert imported(SOUND).agent == SOUND


@pytest.mark.parametrize(
    ("value", "what"),
    [
        ({"general_prompt": "Hi"}, "Retell LLM"),
        ({"response_engine": {"type": "conversation-flow"}}, "without its flow"),
        ({"agent_config": {"tasks": []}}, "Bolna prompt agent"),
        ({"nodes": [{"type": "webhook"}], "connections": {}}, "n8n"),
        ({"start_node_id": "a", "nodes": []}, "no steps"),
        ([1], "not a flow"),
    ],
)
def test_what_is_no_flow_gets_a_line_that_says_what_it_is(value, what):
    with pytest.raises(InputError, match=what):
        import_flow(json.dumps(value))


@settings(derandomize=True, max_examples=120, deadline=None)
@given(st.one_of(*map(spoiled, (BOLNA, parse_document(PIPECAT).value, OLD_PIPECAT, EDITOR, DOGRAH))))
def test_a_damaged_flow_is_refused_or_passes_check(source):
    try:
        imported(source)
    except InputError as error:
        assert "\n" not in str(error)
