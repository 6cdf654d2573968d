"""A text or WhatsApp message, through the server's Twilio account."""

from voiceflow.engine.inputs import ToolResult
from voiceflow.errors import InputError
from voiceflow.tools.use import Prepared, ToolUse, no_answer


def prepare(use: ToolUse) -> Prepared:
    channel = "whatsapp:" if use.tool.whatsapp else ""
    written = use.setting("to")
    if use.tool.to and not written:
        raise InputError("the number to send it to is empty")
    number = written.removeprefix("whatsapp:") or use.their_number
    to = number and channel + use.phone_number(number)
    sender = use.fill(use.tool.sender).removeprefix("whatsapp:") or use.our_number
    sender = sender and channel + sender
    message = use.setting("message")
    if not message.strip():
        raise InputError("the message is empty")

    async def send() -> ToolResult:
        from voiceflow.providers.twilio import TwilioFailed

        if not (to and sender):
            raise InputError("outside a phone call, the tool needs `to` and `sender`")
        try:
            sent = await use.toolbox.twilio.send_message(sender, to, message, use.timeout_s)
        except TwilioFailed as failure:
            return no_answer(use, str(failure), in_doubt=failure.in_doubt)
        return ToolResult(status="ok", response=sent, result=sent)

    return Prepared({"from": sender, "to": to, "message": message}, send)
