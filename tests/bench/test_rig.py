import pytest

from bench.compare.bots import BENCH
from bench.compare.figures import Runs, table
from bench.rig import audio, scenario, tones
from bench.rig.caller.call import Record, Spoken
from bench.rig.caller.street import COUGH, Street
from bench.rig.score import score_call
from bench.rig.standins.common import World
from bench.rig.standins.noisy import NoisyRecogniser
from bench.rig.standins.recogniser import Options, Recogniser, phrases
from voiceflow.cli.files import load_agent

NAMES = ["dental", "courier", "restaurant"]
DENTAL = scenario.load()


def finals(script, recordings, *, hard, endpointing_s):
    options = Options(interims=False, vad_events=False, endpointing_s=endpointing_s, utterance_end_s=None)
    recogniser = (NoisyRecogniser if hard else Recogniser)(phrases(script), options, "id")
    line, street, events = b"".join(b"\xff" * 4000 + one for one in recordings) + b"\xff" * 24000, Street(0), []
    street.played(tones.synthesise("echo " * 150), 0)
    for start in range(0, len(line), audio.FRAME):
        frame = line[start : start + audio.FRAME]
        events += recogniser.hear(audio.from_mulaw(street.mix(frame, start / audio.RATE) if hard else frame))
    return [text for event in events if (text := event["channel"]["alternatives"][0]["transcript"])]


@pytest.mark.parametrize("hard", [False, True])
@pytest.mark.parametrize("name", NAMES)
def test_every_recording_is_recognised_and_a_cough_is_not(name, hard):
    script = scenario.load(name)
    recordings = [COUGH, *(one for turn in script.turns for one in script.speech(turn))]
    said = " ".join(phrase.rstrip(",") for turn in script.turns for phrase in turn.says)
    assert " ".join(finals(script, recordings, hard=hard, endpointing_s=0.3)) == said


def test_short_endpointing_splits_a_phrase_on_the_hard_rig():
    recording = DENTAL.speech(DENTAL.turns[0])
    assert len(finals(DENTAL, recording, hard=True, endpointing_s=0.01)) > 1
    assert len(finals(DENTAL, recording, hard=True, endpointing_s=0.3)) == 1


def test_the_hard_rig_is_never_quicker():
    world = World(DENTAL, hard=True)
    delays = [world.delay(1) for _ in range(1000)]
    assert min(delays) >= 1
    assert max(delays) > 2


@pytest.mark.parametrize("name", NAMES)
def test_our_agent_has_the_scenarios_steps_and_paths(name):
    agent, script = load_agent(BENCH / "agents" / f"{name}.yaml"), scenario.load(name)
    ours = {step.id: (step.say, [path.to for path in step.paths]) for step in agent.steps}
    assert ours == {step.id: (step.say, [path.to for path in step.paths]) for step in script.steps.values()}


@pytest.mark.parametrize(
    ("rest", "noises", "expected"),
    [
        ("What is your full name?", {0: 2.5}, ("correct", 0)),
        ("Happy to help. What is your full name?", {0: 2.5}, ("correct", 0)),
        ("full name?", {0: 2.5}, ("wrong", 0)),
        ("What is your full name?", {}, ("correct", 1)),
    ],
)
def test_an_answer_may_wait_for_a_cough_but_not_lose_words(rest, noises, expected):
    record = Record(started=0, ended=10, spoken=[Spoken(DENTAL.turns[0], 0.5, 1)], noises=noises)
    record.playout.add(tones.synthesise("Happy to help. What"), 1.5)
    record.playout.add(tones.synthesise(rest.removeprefix("What")), 3.5)
    score = score_call(DENTAL, record)[1]
    assert (score.verdict, score.gaps) == expected


def test_ratios_are_against_the_best_peer():
    def runs(wait_ms):
        counts = dict.fromkeys(("wrong", "missing", "gaps", "cut_ins"), 0)
        turn = {"kind": "ai", "wait_ms": wait_ms, "barge_in_stop_ms": None}
        return Runs([{**counts, "errors": [], "per_turn": {"input_tokens": 1}, "turns": [[turn]]}])

    lines = table({"voiceflow": runs(650), "livekit": runs(1000), "pipecat": runs(2000)}).splitlines()
    mean, ai_reply = ([cell.strip() for cell in line.split("|")[-4:-1]] for line in lines[2:4])
    assert mean == ["0.650", "ratio <= 0.7", "yes"]
    assert ai_reply == ["0.650", "ratio <= 0.6", "NO"]
