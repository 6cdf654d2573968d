"""The text of a file or web page, as Markdown.

It is read in a process of its own: the parsers are slow Python, which in a thread would make calls stutter, and a
file can be built to take any time or memory.
"""

import asyncio
import json
import sys
from dataclasses import dataclass
from pathlib import PurePosixPath

from voiceflow.errors import InputError

MAX_BYTES = 20 * 1024 * 1024
_READ_S = 120
_BY_EXTENSION = {
    ".txt": "text", ".text": "text", ".md": "text", ".markdown": "text", ".pdf": "pdf", ".docx": "docx",
    ".csv": "table", ".tsv": "table", ".xlsx": "table", ".html": "html", ".htm": "html",
}  # fmt: skip
_BY_CONTENT_TYPE = {
    "text/plain": "text",
    "text/markdown": "text",
    "text/csv": "table",
    "text/html": "html",
    "application/xhtml+xml": "html",
    "application/pdf": "pdf",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": "docx",
}


@dataclass(frozen=True, slots=True)
class Reading:
    text: str
    title: str = ""
    """Where the content names itself."""


async def read_content(content: bytes, name: str, content_type: str = "", charset: str | None = None) -> Reading:
    """The format is told by `content_type`, else by the ending of `name`."""
    kind = _BY_CONTENT_TYPE.get(content_type) or _BY_EXTENSION.get(PurePosixPath(name).suffix.lower())
    if kind is None:
        raise InputError(f"{name} is of a kind that cannot be read: give text, Markdown, PDF, DOCX, CSV, xlsx or HTML")
    pipe = asyncio.subprocess.PIPE
    reader = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", __name__, kind, charset or ""),
        stdin=pipe,
        stdout=pipe,
        stderr=asyncio.subprocess.DEVNULL,
    )
    try:
        output, _ = await asyncio.wait_for(reader.communicate(content), _READ_S)
    except TimeoutError:
        raise InputError(f"{name} took longer to read than the limit of {_READ_S} seconds: split it") from None
    finally:
        if reader.returncode is None:
            reader.kill()
            await reader.wait()
    answer = {"problem": "it is damaged, or not what its name says"} if reader.returncode else json.loads(output)
    if "problem" in answer:
        raise InputError(f"{name} cannot be read: {answer['problem']}")
    return Reading(**answer)
