"""A plain-text mail, through the server that an smtp connector names."""

import asyncio
import re
from email.message import EmailMessage
from email.utils import formatdate, parseaddr

from voiceflow.addresses import Host
from voiceflow.engine.inputs import ToolResult
from voiceflow.errors import InputError
from voiceflow.tools.connectors import Connector
from voiceflow.tools.use import Prepared, ToolUse, no_answer, one_line

_ADDRESS = re.compile(r"(?!.*=\?)[\w.!#$&'*+/=?^`{|}~-]+@[\w-]+(\.[\w-]+)+", re.ASCII)
_DEFAULT_PORTS = {"starttls": 587, "tls": 465, "none": 25}


def _address(text: str) -> str:
    if not _ADDRESS.fullmatch(text.strip()):
        raise InputError(f"{one_line(text)[:80]!r} is not one email address")
    return text.strip()


def prepare(use: ToolUse) -> Prepared:
    # Split before filling, so that a value cannot add a recipient.
    written = [use.fill(part) for part in re.split("[,;]", use.tool.to) if part.strip()] or [use.setting("to")]
    recipients = [_address(text) for text in written]
    sender = use.fill(use.tool.sender, one_line) or (use.connector.sender if use.connector else "")
    # A mail reader would decode an encoded word, line breaks and all.
    subject = one_line(use.setting("subject")).replace("=?", "= ?")
    text = use.setting("message")

    async def send() -> ToolResult:
        if not use.connector or use.connector.type != "smtp":
            raise InputError("an email tool needs a connector of type smtp")
        if not sender:
            raise InputError("neither the tool nor its connector has a `sender`")
        return_path = _address(parseaddr(sender)[1])
        mail = EmailMessage()
        mail["From"], mail["To"], mail["Subject"], mail["Date"] = sender, ", ".join(recipients), subject, formatdate()
        mail["Message-ID"] = f"<{use.key}@{return_path.partition('@')[2]}>"
        mail.set_content(text, cte="quoted-printable")
        return await _deliver(use, use.connector, return_path, recipients, mail)

    return Prepared({"from": sender, "to": recipients, "subject": subject, "message": text}, send)


async def _deliver(
    use: ToolUse, connector: Connector, return_path: str, recipients: list[str], mail: EmailMessage
) -> ToolResult:
    import aiosmtplib

    server = Host.parse(connector.hosts[0])
    client, handed_over = None, False
    try:
        async with asyncio.timeout(use.timeout_s):
            client = aiosmtplib.SMTP(
                sock=await use.toolbox.guard.connect(server.name, server.port or _DEFAULT_PORTS[connector.security]),
                hostname=server.name,
                use_tls=connector.security == "tls",
                start_tls=connector.security == "starttls",
                username=connector.username or None,
                password=connector.password or None,
            )
            await client.connect()
            await client.mail(return_path)
            for recipient in recipients:
                await client.rcpt(recipient)
            handed_over = True
            reply = await client.data(mail.as_bytes())
    except aiosmtplib.SMTPResponseException as refusal:
        return no_answer(use, f"{server.name} answered {refusal.code} {one_line(refusal.message)}", in_doubt=False)
    except (aiosmtplib.SMTPException, OSError) as error:
        cause = one_line(str(error)) or f"no answer within {use.timeout_s:g} s"
        return no_answer(use, f"{server.name}: {cause}", in_doubt=handed_over)
    finally:
        if client:
            client.close()
    return ToolResult(status="ok", response={"status": reply.code, "body": reply.message})
