"""Adds the other party, or the tool's `number`, to the do-not-call list."""

from voiceflow.engine.inputs import ToolResult
from voiceflow.errors import InputError
from voiceflow.tools.use import Prepared, ToolUse


def prepare(use: ToolUse) -> Prepared:
    written = use.setting("number") or use.their_number
    number = written and use.phone_number(written)

    async def send() -> ToolResult:
        if not number:
            raise InputError("outside a phone call, the tool needs a `number`")
        await use.toolbox.stop_calling(number, use.record.id)
        return ToolResult(status="ok", response={"number": number})

    return Prepared({"number": number}, send)
