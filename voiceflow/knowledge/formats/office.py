"""PDF and DOCX as text."""

import io
import zipfile
from collections.abc import Iterator

from voiceflow.errors import InputError
from voiceflow.knowledge.formats.tables import table_text
from voiceflow.sheets import MAX_UNPACKED_MB

_FULL_LINE = 0.75


def pdf_text(content: bytes) -> str:
    from pypdf import PdfReader
    from pypdf.errors import FileNotDecryptedError

    try:
        return "\n\n".join(_with_paragraphs(page.extract_text()) for page in PdfReader(io.BytesIO(content)).pages)
    except FileNotDecryptedError:
        raise InputError("it has a password: save a copy without one") from None


def _with_paragraphs(page: str) -> str:
    """A PDF knows only lines. One that stops well short of the margin ends its paragraph."""
    lines = [line.strip() for line in page.splitlines()]
    full = max(map(len, lines), default=0) * _FULL_LINE
    return "\n".join(line if len(line) > full else line + "\n" for line in lines)


def docx_text(content: bytes) -> str:
    if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()) > MAX_UNPACKED_MB * 2**20:
        raise InputError(f"unpacked, it is larger than the limit of {MAX_UNPACKED_MB} MB")
    return "".join(_docx_blocks(content))


def _docx_blocks(content: bytes) -> Iterator[str]:
    from docx import Document
    from docx.table import Table

    for block in Document(io.BytesIO(content)).iter_inner_content():
        if isinstance(block, Table):
            rows = [[cell.text for cell in row.cells] for row in block.rows]
            # In a document, two columns are mostly names and values, such as days and hours.
            yield "\n\n" + table_text(rows, has_header=len(block.columns) > 2)
        elif text := block.text.strip():
            style, _, level = ((block.style and block.style.name) or "").partition(" ")
            if style in ("Title", "Heading"):
                yield f"\n\n{'#' * min(int(level) + 1 if level.isdigit() else 1, 6)} {text}"
            else:
                yield f"\n- {text}" if style == "List" else f"\n\n{text}"
