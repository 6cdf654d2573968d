"""The rig's stand-ins for Deepgram, OpenAI, Sarvam and Twilio's hang-up, in this process and on free ports."""

import json
from contextlib import asynccontextmanager
from dataclasses import dataclass

from bench.rig import scenario, tones
from bench.rig.audio import FRAME
from bench.rig.standins import server
from bench.rig.standins.common import World
from bench.rig.standins.model import Answer


@dataclass
class Standins:
    world: World
    env: dict[str, str]
    """Environment variables for a server, or `Settings(_env_file=None, **env)`."""

    @property
    def sarvam_env(self):
        return {"SARVAM_API_KEY": "rig-sarvam-key", "SARVAM_BASE_URL": self.env["OPENAI_BASE_URL"]}


@asynccontextmanager
async def run_standins(name="dental", *, delay_scale=0.0, **behaviour):
    """With no delays unless asked. `behaviour` sets fields of `World`, which can also be changed later."""
    world = World(scenario.load(name), delay_scale=delay_scale, **behaviour)
    async with server.serve(world) as env:
        yield Standins(world, env)


def scripted(decisions=None, replies=None, otherwise="All right."):
    """A model for any agent, as `run_standins(script=...)`.

    `decisions` maps words in the caller's last message to a step (or path name), or to `(step, values)`; with no match
    the model stays. `replies` maps words anywhere in the prompt to a text, or to `(tool, arguments)`; the first wins.
    """

    def first_match(table, text):
        return next((answer for words, answer in (table or {}).items() if words.lower() in text.lower()), None)

    def answer(prompt):
        if not prompt.schema:
            reply = first_match(replies, "\n".join(text for _, text in prompt.messages)) or otherwise
            return Answer(reply) if isinstance(reply, str) else Answer(json.dumps(reply[1]), reply[0])
        said = next((text for role, text in reversed(prompt.messages) if role == "user"), "")
        decision = first_match(decisions, said) or "stay"
        choice, values = (decision, {}) if isinstance(decision, str) else decision
        choice_key, *other_keys = prompt.schema["properties"]
        known = {"confidence": 0.9, "reasoning": "It was scripted.", **values}
        chosen = {choice_key: choice.removeprefix("go_to_")}
        return Answer(json.dumps(chosen | {key: known.get(key) for key in other_keys}))

    return answer


def read_tones(mulaw):
    """The stand-in voice's text: lower case, without punctuation, and with doubled letters heard once."""
    symbols = tones.read_frames(mulaw[: len(mulaw) // FRAME * FRAME])
    return " ".join("".join(char for char, _, _ in tones.characters(symbols)).split())
