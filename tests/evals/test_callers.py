import json

from bench.rig.standins.model import Answer
from tests.support.live import front_desk
from tests.support.ordering import order_line, staged
from tests.support.server import run_command
from tests.support.standins import run_standins, scripted
from voiceflow.evals.awkward_callers import trials, try_awkward_callers
from voiceflow.evals.personas import HANG_UP, Persona, play_persona


def line(step_id, *paths):
    return {"id": step_id, "type": "line", "say": "Well?", "paths": list(paths)}


def flow(*steps, **settings):
    bye = {"id": "bye", "type": "line", "say": "Bye", "tool": "hang_up"}
    return {"name": "Flow", "first_step": steps[0]["id"], "steps": [*steps, bye], **settings}


async def stuck_in(document, **settings):
    async with staged(document, **settings) as stage:
        attempts = await try_awkward_callers(stage, trials(stage.agent, None))
    return {(each.step, each.caller): each.detail for each in attempts.results if each.stuck}


def acting(lines, decisions=None):
    """The caller's lines in order; anything else is the agent's model."""
    agents, lines = scripted(decisions), iter(lines)
    return lambda prompt: Answer(next(lines)) if "You play a person" in prompt.messages[0][1] else agents(prompt)


async def test_a_step_with_no_way_out_is_blamed_and_not_the_step_before_it():
    steps = (
        line("first", {"type": "always", "to": "trap"}),
        line("trap", {"type": "event", "event": "go", "to": "bye"}),
    )
    assert set(await stuck_in(flow(*steps))) == {("trap", "says_no"), ("trap", "asks_for_person")}
    way_out = {"type": "rule", "to": "bye", "rules": [{"field": "_step_turns", "op": "gte", "value": 3}]}
    assert await stuck_in(flow(*steps, anywhere=[way_out])) == {}


async def test_a_circle_and_an_endless_silence_are_found():
    steps = (line("a", {"type": "always", "to": "b"}), line("b", {"type": "always", "to": "a"}))
    stuck = await stuck_in(flow(*steps, call={"silence_hangup_seconds": 1000}))
    assert "going round a, b" in stuck["a", "says_no"]
    assert ("b", "goes_quiet") in stuck


async def test_a_question_or_request_that_is_taken_for_the_answer_is_found():
    async with run_standins(
        script=scripted({"how long": ("day", {"name": "How"}), "a person": ("day", {"name": "Person"})})
    ) as standins:
        stuck = await stuck_in(front_desk(), **standins.env)
    assert "kept as name" in stuck["name", "asks_first"]
    assert "kept as name" in stuck["name", "asks_for_person"]


async def test_a_persona_is_judged_by_where_the_call_ended_and_what_it_collected():
    lines = ["They call me Ada, I suppose", HANG_UP] * 2
    async with (
        run_standins(script=acting(lines, {"Ada": ("day", {"name": "Ada"})})) as standins,
        staged(front_desk(), **standins.env) as stage,
    ):
        expect = {"step": "day", "collected_fields": {"name": "Ada"}}
        met = await play_persona(stage, Persona(persona="Shy.", goal="Give your name.", expect=expect))
        unmet = await play_persona(stage, Persona(goal="Finish the call."))
    assert (met.passed, [said.text for said in met.transcript]) == (True, ["Name", lines[0], "Day"])
    assert [failure.what for failure in unmet.failures] == ["ended"]
    assert "Shy." in json.dumps(standins.world.requests["model"][0], default=str)


async def test_a_persona_speaks_through_the_audio_path():
    async with run_standins(script=acting(["Hello", HANG_UP])) as standins:
        recording = standins.world.scenario.speech(standins.world.scenario.turns[0])[0]

        class Recorded:
            """The stand-in recogniser knows only its own recordings."""

            def __init__(self, voice):
                self.name, self.prepare, self._voice = voice.name, voice.prepare, voice

            async def speak(self, text, audio_format, usage):
                if text == "Hello":
                    yield recording
                else:
                    async for chunk in self._voice.speak(text, audio_format, usage):
                        yield chunk

        async with staged(flow(line("ask", {"type": "always", "to": "bye"})), **standins.env) as stage:
            voice = stage.providers.voice
            stage.providers.voice = lambda agent, language: Recorded(voice(agent, language))
            result = await play_persona(stage, Persona(goal="Say hello.", audio=True))
    assert (result.failures, result.step_path) == ([], ["ask", "bye"])
    assert result.transcript[1].text not in ("", "Hello")


async def test_the_api_tries_the_built_in_callers_and_says_what_a_persona_needs(server):
    path = f"/api/agents/{(await server.post('/api/agents', order_line()))['id']}/callers"
    attempts = await server.post(f"{path}/built-in", {"step": "menu"})
    assert (attempts["tried"], attempts["stuck"]) == (4, 2)
    refusal = await server.request("POST", f"{path}/persona", {"goal": "Order."})
    assert (refusal.status, "OPENAI_API_KEY" in refusal.text) == (422, True)


async def test_the_command_exits_1_when_a_caller_is_stuck(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps(order_line()))
    code, output, _ = await run_command(tmp_path, "simulate", "a.json")
    assert (code, "menu: the caller who says no" in output) == (1, True)
