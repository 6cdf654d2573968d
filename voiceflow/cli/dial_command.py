"""`voiceflow dial`: ring a running server as a phone would."""

import asyncio
import sys
from contextlib import AsyncExitStack
from pathlib import Path
from statistics import mean
from typing import Annotated

import typer
from voiceflow_media.codecs import decode, encode, read_wav, write_wav
from voiceflow_media.formats import PHONE

from voiceflow.calls.soft_phone.exchange import SignatureRefused
from voiceflow.calls.soft_phone.phone import DEFAULT_CALLER, Answer, SoftPhone
from voiceflow.cli.client_settings import ClientSettings, Url
from voiceflow.engine.record import Usage
from voiceflow.errors import InputError
from voiceflow.providers.local.voice import LocalVoice
from voiceflow.providers.protocols import ProviderError
from voiceflow.settings import Settings, load_settings
from voiceflow.tools.phone_numbers import e164

app = typer.Typer(add_completion=False, rich_markup_mode=None)

_FIRST_WORD_S = 120
"""A server's first call may have to wait for its models to download."""
_HANG_UP_S = 2

Turn = tuple[str, bytes]


@app.command()
def dial(
    number: Annotated[str, typer.Argument(help="A number that one of the server's agents answers.")],
    url: Url = None,
    wav: Annotated[list[Path] | None, typer.Option(help="A sound file to play as one turn. Repeat it.")] = None,
    say: Annotated[list[str] | None, typer.Option(help="Words for the keyless voice to say as one turn.")] = None,
    out: Annotated[Path | None, typer.Option(help="Save what was heard to this WAV file.")] = None,
    from_number: Annotated[str, typer.Option("--from", help="The caller's number.")] = DEFAULT_CALLER,
) -> None:
    """Ring a running server over Twilio's protocol, speak one turn after each answer, and print each wait."""
    if wav and say:
        raise InputError("give the turns with --wav or with --say, not both")
    if out and (out.is_dir() or not out.parent.is_dir()):
        raise InputError(f"--out: {out} is not a file in a folder that exists")
    server = (url or ClientSettings().url).rstrip("/").removesuffix("/twilio/voice")

    async def call() -> bool:
        turns = [_recorded(path) for path in wav or ()] + [await _spoken(text) for text in say or ()]
        async with AsyncExitStack() as stack:
            phone = await _ring(stack, load_settings(), server, e164(number, "US"), from_number)
            try:
                return await _converse(phone, turns)
            finally:
                if out:
                    out.write_bytes(write_wav(decode(phone.heard, PHONE), PHONE.sample_rate))

    if not asyncio.run(call()):
        raise typer.Exit(1)


def _recorded(path: Path) -> Turn:
    try:
        samples = read_wav(path.read_bytes(), PHONE.sample_rate)
    except ValueError as error:
        raise InputError(f"{path} is not a sound file that can be read: {error}") from None
    if not samples.size:
        raise InputError(f"{path} holds no sound")
    return path.name, encode(samples, PHONE)


async def _spoken(text: str) -> Turn:
    try:
        audio = b"".join([piece async for piece in LocalVoice("en").speak(text, PHONE, Usage())])
    except ProviderError as error:
        raise InputError(f"--say: {error}") from None
    if not audio:
        raise InputError(f"--say: {text!r} has no words")
    return text, audio


async def _auth_token(settings: Settings) -> str:
    if settings.twilio_auth_token:
        return settings.twilio_auth_token.get_secret_value()
    from voiceflow.store.database import SQLITE_FILE, open_database
    from voiceflow.store.install_secrets import load_secrets

    if not settings.database_url and not (settings.data_dir / SQLITE_FILE).exists():
        raise InputError(
            f"no server keeps its data in {settings.data_dir}: run this in the folder where `voiceflow serve` runs, "
            "or set its VOICEFLOW_DATA_DIR or TWILIO_AUTH_TOKEN"
        )
    async with open_database(settings) as database:
        return (await load_secrets(settings, database)).twilio_token


async def _ring(stack: AsyncExitStack, settings: Settings, url: str, number: str, from_number: str) -> SoftPhone:
    token = await _auth_token(settings)

    async def signed_for(public_url: str) -> SoftPhone:
        phone = SoftPhone(url, token, number, from_number=from_number, public_url=public_url)
        return await stack.enter_async_context(phone)

    try:
        return await signed_for(settings.public_url or url)
    except SignatureRefused:
        # With no public URL the server goes by its listening address, whatever name it was reached by.
        return await signed_for(url.replace("//localhost", "//127.0.0.1"))


async def _converse(phone: SoftPhone, turns: list[Turn]) -> bool:
    """Whether the agent took the call and answered all that was said."""
    greeting = await phone.listen(within_s=_FIRST_WORD_S)
    if greeting:
        print(f"Greeting: after {greeting.waited_ms} ms", flush=True)
    answers: list[Answer | None] = []
    for number, (label, audio) in enumerate(turns, 1):
        if phone.ended:
            break
        await phone.say(audio)
        answers.append(await phone.listen())
        print(f"Turn {number} ({label}): {_outcome(answers[-1])}", flush=True)
    agent_hung_up = await phone.wait_for_hang_up(_HANG_UP_S)
    for verb, text in phone.carrier_verbs:
        print(f"The carrier was told to {verb.lower()}: {text}".removesuffix(": "))
    if waits_ms := [answer.waited_ms for answer in answers if answer and not answer.overlapped]:
        print(f"Mean wait: {mean(waits_ms):.0f} ms")
    if not phone.streams:
        print("No agent took the call: is the number assigned to a published agent?", file=sys.stderr)
        return False
    unplayed = f" Turns not played: {len(turns) - len(answers)}." if len(answers) < len(turns) else ""
    print(("The agent hung up." if agent_hung_up else "You hung up.") + unplayed)
    return all([greeting, *answers])


def _outcome(answer: Answer | None) -> str:
    if answer is None:
        return "no answer"
    return "the agent was talking at the same time" if answer.overlapped else f"waited {answer.waited_ms} ms"
