"""Presses keys, for a phone menu at the far end."""

import re

from voiceflow.errors import InputError
from voiceflow.tools.use import Prepared, ToolUse


def prepare(use: ToolUse) -> Prepared:
    digits = re.sub(r"[\s()+-]", "", use.setting("digits"))
    if not re.fullmatch(r"[0-9A-D*#wW]{1,64}", digits):
        raise InputError("`digits` must be 1 to 64 of 0-9, A-D, * and #, with w or W for a pause")
    return Prepared({"digits": digits}, lambda: use.toolbox.send_digits(use, digits))
