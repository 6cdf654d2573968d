"""One module a tool type."""

from collections.abc import Callable

from voiceflow.tools.types import do_not_call, email, http, lookup, send_digits, sms, transfer
from voiceflow.tools.use import Prepared, ToolUse

TOOL_TYPES: dict[str, Callable[[ToolUse], Prepared]] = {
    "http": http.prepare,
    "lookup": lookup.prepare,
    "sms": sms.prepare,
    "email": email.prepare,
    "transfer": transfer.prepare,
    "send_digits": send_digits.prepare,
    "do_not_call": do_not_call.prepare,
}
