import asyncio
from email import message_from_bytes, policy

import pytest
from aiosmtpd.smtp import SMTP, AuthResult

from tests.support.twilio import OUR_NUMBER

MAIL = {
    "type": "email",
    "to": "desk@clinic.example, {address}",
    "subject": "From {name}",
    "message": "Hello\n.\n{name}",
}
ANN = {"address": "ann@home.example", "name": "Zoë\r\nBcc: other@home.example"}


class Mailbox:
    def __init__(self):
        self.envelopes, self.reply = [], "250 queued"

    async def handle_DATA(self, server, session, envelope):
        self.envelopes.append(envelope)
        return self.reply or await asyncio.Event().wait()


@pytest.fixture
async def mailbox():
    mailbox = Mailbox()

    def sign_in(server, session, envelope, mechanism, given):
        return AuthResult(success=given.password == b"right-password", handled=False)

    server = await asyncio.get_running_loop().create_server(
        lambda: SMTP(mailbox, hostname="mail.example", authenticator=sign_in, auth_require_tls=False), "127.0.0.1", 0
    )
    mailbox.connector = {
        "type": "smtp",
        "hosts": [f"127.0.0.1:{server.sockets[0].getsockname()[1]}"],
        "security": "none",
        "sender": "Clinic <agent@clinic.example>",
        "username": "agent",
        "password": "right-password",
    }
    yield mailbox
    server.close()


async def test_a_mail_arrives_with_the_callers_words_as_text(run, mailbox):
    assert (await run(MAIL, collected=ANN, connector=mailbox.connector)).status == "ok"
    [envelope] = mailbox.envelopes
    mail = message_from_bytes(envelope.content, policy=policy.default)
    assert (envelope.mail_from, envelope.rcpt_tos) == ("agent@clinic.example", ["desk@clinic.example", ANN["address"]])
    assert (mail["Subject"], mail["Bcc"]) == ("From Zoë  Bcc: other@home.example", None)
    assert mail.get_content().splitlines() == ["Hello", ".", "Zoë", "Bcc: other@home.example"]


async def test_a_value_cannot_add_a_recipient(run, mailbox):
    result = await run(MAIL, collected=ANN | {"address": "a@b.example,c@d.example"}, connector=mailbox.connector)
    assert (result.status, mailbox.envelopes) == ("failed", [])


@pytest.mark.parametrize(("reply", "status"), [("554 no", "failed"), (None, "unknown")])
async def test_a_mail_is_unknown_only_if_it_was_handed_over_with_no_answer(run, mailbox, reply, status):
    mailbox.reply = reply
    assert (await run(MAIL | {"timeout_seconds": 1}, collected=ANN, connector=mailbox.connector)).status == status


@pytest.mark.parametrize(
    ("changes", "allow", "cause"),
    [
        ({}, (), "private address"),
        ({"password": "wrong-password"}, ("127.0.0.1",), "535"),
        ({"security": "starttls"}, ("127.0.0.1",), "STARTTLS"),
    ],
)
async def test_a_mail_that_cannot_go_safely_is_failed_with_its_cause(run, mailbox, changes, allow, cause):
    result = await run(MAIL, collected=ANN, connector=mailbox.connector | changes, allow=allow)
    assert (result.status, mailbox.envelopes) == ("failed", [])
    assert cause in result.problem


async def test_a_text_goes_to_the_caller_from_the_number_that_they_rang(run, twilio):
    result = await run({"type": "sms", "message": "See you {day}"}, collected={"day": "Friday"})
    assert dict(twilio.messages[0]) == {"To": "+12125550188", "From": OUR_NUMBER, "Body": "See you Friday"}
    assert result.result["sid"].startswith("SM")


async def test_whatsapp_goes_to_a_collected_number_in_its_usual_spelling(run, twilio):
    await run({"type": "sms", "whatsapp": True, "to": "{cell}", "message": "Hi"}, collected={"cell": "(312) 555-0144"})
    assert dict(twilio.messages[0]) == {"To": "whatsapp:+13125550144", "From": f"whatsapp:{OUR_NUMBER}", "Body": "Hi"}


@pytest.mark.parametrize(
    ("fault", "status", "sent"),
    [("rate_limited", "failed", 0), ("error_after", "unknown", 1), ("silent_after", "unknown", 1)],
)
async def test_a_text_is_never_retried(run, twilio, fault, status, sent):
    twilio.faults["send_message"].append(fault)
    result = await run({"type": "sms", "message": "Hi", "timeout_seconds": 1})
    assert (result.status, len(twilio.messages)) == (status, sent)


@pytest.mark.parametrize(
    "tool",
    [
        {"type": "sms", "message": "Hi", "writes": False},
        {"type": "transfer", "number": "+13125550144"},
        {"type": "send_digits", "digits": "1w2#"},
        {"type": "do_not_call"},
        {"type": "email", "to": "desk@clinic.example"},
    ],
)
async def test_a_test_simulates_every_tool_that_acts(run, twilio, tool):
    result = await run(tool, simulate=True)
    assert (result.status, result.simulated, twilio.messages) == ("ok", True, [])


@pytest.mark.parametrize("tool", [{"type": "transfer", "number": "desk"}, {"type": "send_digits", "digits": "1<2"}])
async def test_a_test_still_fails_on_a_value_that_could_not_be_sent(run, tool):
    assert (await run(tool, simulate=True)).status == "failed"
