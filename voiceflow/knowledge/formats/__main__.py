"""The reading process: a file on standard input, its text or its problem as JSON on standard output."""

import json
import sys
from dataclasses import asdict

from voiceflow.errors import InputError
from voiceflow.knowledge.formats import MAX_BYTES, Reading, office, tables, web
from voiceflow.sheets import text_of


def _read(kind: str, content: bytes, charset: str) -> Reading:
    match kind:
        case "pdf":
            return Reading(office.pdf_text(content))
        case "docx":
            return Reading(office.docx_text(content))
        case "table":
            return Reading(tables.sheet_text(content))
        case "html":
            return web.read_page(content, charset)
    text = text_of(content)
    if "\0" in text:
        raise InputError("it is not text: save it as UTF-8")
    return Reading("\n".join(text.splitlines()))


def main() -> None:
    try:
        reading = _read(sys.argv[1], sys.stdin.buffer.read(), sys.argv[2])
        if not reading.text.strip():
            raise InputError("it holds no text" + ": a scan must go through OCR first" * (sys.argv[1] == "pdf"))
        if len(reading.text) > MAX_BYTES:
            raise InputError("its text is larger than the limit of 20 MB")
        answer = {name: text.strip().encode(errors="replace").decode() for name, text in asdict(reading).items()}
    except InputError as error:
        answer = {"problem": str(error)}
    json.dump(answer, sys.stdout)


main()
