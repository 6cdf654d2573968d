import json

import pytest
from hypothesis import given, settings

from tests.support.checking import found
from tests.support.importing import Walk, imported, remarks, step_of
from tests.support.spoiling import spoiled
from voiceflow.errors import InputError
from voiceflow.flow.check import Publish


def edge(to, prompt="Else"):
    return {"id": "edge", "destination_node_id": to, "transition_condition": {"type": "prompt", "prompt": prompt}}


def equation(to, left, operator, right=None):
    equations = [{"left": left, "operator": operator, "right": right}]
    return {"destination_node_id": to, "transition_condition": {"type": "equation", "equations": equations}}


def node(node_id, kind, *edges, **more):
    return {"id": node_id, "type": kind, "edges": list(edges)} | more


def talk(node_id, *edges, **more):
    return node(node_id, "conversation", *edges, instruction={"type": "prompt", "text": f"Talk of {node_id}."}) | more


def fixed(text):
    return {"type": "static_text", "text": text}


def flow(*nodes, **more):
    return {"start_node_id": nodes[0]["id"], "nodes": list(nodes)} | more


END = node("end", "end")
LOOK_UP = {
    "type": "custom",
    "tool_id": "t1",
    "name": "look up",
    "url": "https://example.com/parcels",
    "parameters": {
        "properties": {"code": {"type": "string"}, "shop": {"const": "{{shop}}"}},
        "required": ["code"],
    },
    "response_variables": {"state": "$.parcels[0].state"},
}
TRACKING = flow(
    talk("ask", edge("find", "Gave a code"), display_position={"x": 1.5, "y": -2}),
    node("find", "function", equation("lost", "{{state}}", "==", "lost"), tool_id="t1", else_edge=edge("end")),
    talk("lost", instruction=fixed("It is {{state}}.")),
    END,
    tools=[LOOK_UP],
)
TRANSFER = node(
    "desk",
    "transfer_call",
    transfer_destination={"type": "predefined", "number": "+15555550123"},
    transfer_option={"type": "warm_transfer", "private_handoff_option": {"message": "For {{shop}}."}},
    edge=edge("end", "Transfer failed"),
)
COMPONENT = {
    "conversation_flow_component_id": "c1",
    **flow(talk("verify", edge("exit", "Is verified")), node("exit", "end")),
}


def test_prompt_edges_are_decided_and_an_unmatched_turn_stays():
    walk = Walk(flow(talk("hello", edge("bills", "About a bill"), edge("end", "Is done")), talk("bills"), END))
    walk.say("Hm.", "stay")
    walk.answer("About a bill")
    assert (walk.route, walk.conversation.ended) == ("hello bills", False)


@pytest.mark.parametrize(
    ("condition", "variables", "holds"),
    [
        (("tier", "==", "gold"), {"tier": "gold"}, True),
        (("{{owed}}", ">", "9"), {"owed": "10"}, True),
        (("{{owed}}", "<=", "{{limit}}"), {"owed": "10", "limit": "9"}, False),
        (("9", "<", "{{owed}}"), {"owed": "10"}, True),
        (("Oslo, Bergen", "contains", "{{city}}"), {"city": "Bergen"}, True),
        (("{{first name}}", "not_contains", "x"), {"first_name": "Al"}, True),
        (("{{owed}}", "not_exist"), {}, True),
        (("{{user_number}}", "exists"), {}, True),
        (("{{current_hour_Asia/Tokyo}}", "==", "8"), {}, True),
    ],
)
def test_equations_route_as_they_did(condition, variables, holds):
    split = node("split", "branch", equation("yes", *condition), else_edge=edge("no"))
    assert Walk(flow(split, talk("yes"), talk("no")), **variables).step == ("yes" if holds else "no")


def test_a_branch_with_no_else_waits_and_tries_again():
    walk = Walk(flow(node("split", "logic_split", edge("end", "Is done"), equation("end", "x", "exists")), END))
    assert walk.step == "split_wait"
    walk.answer("Is done")
    assert walk.conversation.ended


def test_extraction_needs_no_extra_request_after_an_ai_edge():
    check = node(
        "check",
        "extract_dynamic_variables",
        equation("end", "{{year}}", "==", "{{on_file}}"),
        variables=[{"name": "year", "type": "number"}],
        else_edge=edge("again"),
    )
    walk = Walk(
        flow(talk("ask", edge("check", "Gave it")), check, talk("again", always_edge=edge("check")), END),
        on_file="1990",
    )
    walk.answer("Gave it", year=1980)
    walk.answer("Always choose", year=1990)
    assert walk.route == "ask check again check_values check end"


@pytest.mark.parametrize(("sent", "route"), [({"name": "Al"}, "known end"), ({}, "known ask keep known end")])
def test_a_name_may_be_sent_with_the_call_or_extracted(sent, route):
    nodes = (
        node("known", "branch", equation("end", "{{name}}", "exists"), else_edge=edge("ask")),
        talk("ask", edge("keep", "Gave it")),
        node("keep", "extract_dynamic_variables", variables=[{"name": "name"}], else_edge=edge("known")),
    )
    walk = Walk(flow(*nodes, END), **sent)
    if not sent:
        walk.answer("Gave it", name="Al")
    assert walk.route == route


def test_a_function_gets_its_arguments_and_its_answer_routes_the_call():
    walk = Walk(TRACKING, shop="Nord")
    walk.answer("Gave a code", code="A7")
    assert (walk.asked.arguments, walk.asked.values["shop"]) == ({"code": "A7"}, "Nord")
    assert walk.asked.tool.body["args"] == {"code": "{code}", "shop": "{{shop}}"}
    walk.tool(result={"parcels": [{"state": "lost"}]})
    assert (walk.route, walk.heard) == ("ask find lost", ["It is lost."])


def test_prompt_edges_after_a_function_are_decided_at_once():
    find = node("find", "function", edge("end", "{{shop}} has it"), tool_id="t1", else_edge=edge("sorry"))
    walk = Walk(flow(find, talk("sorry"), END, tools=[LOOK_UP | {"parameters": None}]), shop="Nord")
    walk.tool()
    walk.choose("Nord has it")
    assert walk.route == "find find_next end"


def test_a_retry_loop_waits_for_the_caller():
    find = node("find", "function", equation("end", "{{state}}", "exists"), tool_id="t1", else_edge=edge("find"))
    walk = Walk(flow(find, END, tools=[LOOK_UP | {"parameters": None}]))
    walk.tool("failed")
    walk.say("Go on.")
    assert walk.route == "find find_again find"


def test_a_global_node_is_reached_from_anywhere_and_goes_back():
    setting = {"condition": "Asks the hours", "go_back_conditions": [edge(None, "Has heard them")]}
    walk = Walk(flow(talk("a", edge("b", "Next")), talk("b"), talk("hours", global_node_setting=setting)))
    for condition in ("Next", "Asks the hours", "Has heard them"):
        walk.answer(condition)
    assert walk.route == "a b hours b"


def test_skipped_responses_run_on_past_our_usual_limit_of_moves():
    lines = [talk(f"n{n}", instruction=fixed(f"{n}."), skip_response_edge=edge(f"n{n + 1}")) for n in range(7)]
    walk = Walk(flow(*lines, node("n7", "end", instruction=fixed("Bye."), speak_during_execution=True)))
    assert ("".join(walk.heard), walk.conversation.ended) == ("0.1.2.3.4.5.6.Bye.", True)


def test_a_failed_transfer_takes_its_edge():
    walk = Walk(flow(TRANSFER, END))
    assert (walk.asked.tool.number, walk.asked.tool.warm) == ("+15555550123", True)
    walk.tool("failed")
    assert walk.route == "desk end"


def test_texts_and_key_presses_are_actions():
    press = node("press", "press_digit", instruction={"type": "prompt", "text": "Press 2"}, else_edge=edge("text"))
    text = node("text", "sms", instruction=fixed("Hi"), success_edge=edge("end"), failed_edge=edge("sorry"))
    walk = Walk(flow(press, text, talk("sorry"), END))
    walk.tool()
    walk.tool("failed")
    assert [run.tool.digits or run.tool.message for run in walk.tools_run] == ["2", "Hi"]
    assert walk.step == "sorry"


def test_each_use_of_a_component_returns_to_its_own_caller():
    uses = [node(a, "component", component_id="c1", else_edge=edge(b)) for a, b in (("one", "two"), ("two", "end"))]
    walk = Walk({"agent_name": "Shop", "conversationFlow": flow(*uses, END, components=[COMPONENT])})
    walk.answer("Is verified")
    walk.answer("Is verified")
    assert walk.route == "one verify exit one_done two verify_2 exit_2 two_done end"


def test_tools_that_a_node_lists_or_names_are_offered():
    hang_up = {"type": "end_call", "name": "end_call"}
    nodes = (
        talk("a", edge("b", "Next"), type="subagent", tool_ids=["t1"]),
        talk("b", instruction={"text": "Use end_call."}),
    )
    source = flow(*nodes, tools=[LOOK_UP, hang_up])
    assert step_of(imported(source), "a")["tools"] == ["look_up"]
    walk = Walk(source)
    walk.answer("Next")
    assert walk.conversation.ended


def test_steps_keep_their_id_text_and_place_and_literal_braces_stay_text():
    result = imported(TRACKING)
    assert step_of(result, "ask")["position"] == {"x": 1.5, "y": -2}
    assert len({json.dumps(step["position"]) for step in result.agent["steps"]}) == 4
    walk = Walk(flow(talk("1", instruction=fixed("Say {name} to {{name}}.")), default_dynamic_variables={"name": "Al"}))
    assert (walk.step, walk.heard) == ("step_1", ["Say { name } to Al."])


@pytest.mark.parametrize("kind", ["code", "mcp", "agent_swap", "component", "function", "unheard_of"])
def test_what_cannot_run_is_a_todo_that_stops_a_publish(kind):
    result = imported(flow(node("x", kind, else_edge=edge("end")), END))
    assert remarks(result, "todo").startswith("x: ")
    assert [finding.step for finding in found(result.agent, "todo", publish=Publish())] == ["x"]


def test_nothing_is_dropped_silently():
    nodes = talk("a", edge(None, "Wants a refund"), edge("gone", "Other"), voice_speed=2), END
    dropped = remarks(
        imported({"ambient_sound": "cafe", "conversationFlow": flow(*nodes, knowledge_base_ids=["k"])}), "dropped"
    )
    for words in (
        "a: The edge 'Wants a refund'",
        "a: The edge 'Other'",
        "a: voice_speed",
        "ambient_sound",
        "knowledge_base_ids",
    ):
        assert words in dropped


def test_credentials_reach_neither_the_agent_nor_the_report():
    tool = LOOK_UP | {
        "url": "https://me:LEAK-password@example.com/hook/LEAK9f8e7d6c5b4a/track?v=2&access_token=LEAK-query",
        "headers": {"X-Shop": "LEAK", "Authorization": "Bearer {{crm}}", "Content-Type": "application/json"},
        "query_params": {"apiKey": "LEAK-param", "shop": "{{ shop }}"},
        "parameters": {"properties": {"secret": {"const": "LEAK-body"}}},
    }
    source = TRACKING | {
        "tools": [tool],
        "global_prompt": "The key is LEAK-query, see https://example.com/?token=LEAK",
        "default_dynamic_variables": {"crm": "LEAK-default"},
        "mcps": [{"url": "https://example.com/LEAK", "headers": {"a": "LEAK"}}],
    }
    result = imported(source)
    assert "LEAK" not in repr(result)
    assert result.agent["tools"][0]["url"] == "https://example.com/hook/{look_up_url_secret}/track?v=2&shop={shop}"
    assert found(result.agent, "connector_missing", publish=Publish())


def test_ordinary_data_is_not_taken_for_a_credential():
    defaults = {
        "prior_auth": "not_started",
        "is_authenticated": "false",
        "clinic": "3f2a9c1e-77aa-4b1c-9d2e-0123456789ab",
    }
    url = "https://example.com/oauth/token-status/check-availability-v2?region=west"
    result = imported(TRACKING | {"default_dynamic_variables": defaults, "tools": [LOOK_UP | {"url": url}]})
    assert {name: result.agent["variables"][name]["default"] for name in defaults} == defaults
    assert result.agent["tools"][0]["url"] == url


def test_components_cannot_multiply_past_the_limits():
    uses = [node(f"use{n}", "component", component_id="c1") for n in range(30)]
    long = COMPONENT | flow(talk("long", instruction=fixed("x" * 1_000_000)))
    with pytest.raises(InputError, match="20 MB"):
        imported(flow(*uses, components=[long]))


EVERYTHING = TRACKING | {
    "components": [COMPONENT],
    "default_dynamic_variables": {"shop": "Nord"},
    "nodes": [
        *TRACKING["nodes"],
        TRANSFER | {"global_node_setting": {"condition": "Wants a person", "go_back_conditions": [edge(None)]}},
        node("sub", "component", edge("text", "Yes"), component_id="c1"),
        node("text", "sms", instruction=fixed("Hi"), success_edge=edge("keep")),
        node("keep", "extract_dynamic_variables", edge("sub", ""), variables=[{"name": "a", "choices": ["b"]}]),
        talk("more", edge("ask"), tools=[{"type": "end_call"}], tool_ids=["t1"], skip_response_edge=edge("more")),
    ],
}


@settings(derandomize=True, max_examples=80, deadline=None)
@given(spoiled({"language": "en-GB", "reminder_trigger_ms": 5000, "conversationFlow": EVERYTHING}))
def test_a_damaged_export_is_refused_or_passes_check(source):
    try:
        imported(source)
    except InputError as error:
        assert "\n" not in str(error)
