"""Reads an uploaded contact list without holding up the calls in progress.

A large file is read by this module run as a program, since a thread would share the event loop's interpreter.
"""

import asyncio
import sys
from collections.abc import Iterator
from dataclasses import dataclass

import orjson

from voiceflow.errors import InputError
from voiceflow.jobs.campaigns.contact_list import BadRow, Contact, ListOptions, read_contact_list

BATCH = 500
_SMALL_BYTES = 20_000
_READING_S = 120


@dataclass(frozen=True, slots=True)
class Upload:
    phone_column: str
    variables: list[str]
    count: int
    bad_rows: list[BadRow]
    packed: list[bytes]
    """Contacts stay JSON until their turn: as objects, they would give the garbage collector a long pause."""

    def batches(self) -> Iterator[list[Contact]]:
        return (list(map(Contact._make, orjson.loads(batch))) for batch in self.packed)


async def read_upload(content: bytes, options: ListOptions) -> Upload:
    small = len(content) < _SMALL_BYTES and not content.startswith(b"PK")
    lines = await (asyncio.to_thread(_read, content, options) if small else _read_in_a_process(content, options))
    head, *packed = lines.split(b"\n")
    phone_column, variables, count, bad_rows = orjson.loads(head)
    return Upload(phone_column, variables, count, list(map(BadRow._make, bad_rows)), packed)


def _read(content: bytes, options: ListOptions) -> bytes:
    listed = read_contact_list(content, options)
    head = [listed.phone_column, listed.variables, len(listed.contacts), listed.bad_rows]
    batches = (listed.contacts[start : start + BATCH] for start in range(0, len(listed.contacts), BATCH))
    return b"\n".join(orjson.dumps(line, default=tuple) for line in (head, *batches))


async def _read_in_a_process(content: bytes, options: ListOptions) -> bytes:
    pipe = asyncio.subprocess.PIPE
    reader = await asyncio.create_subprocess_exec(sys.executable, "-P", "-m", __name__, stdin=pipe, stdout=pipe)
    try:
        async with asyncio.timeout(_READING_S):
            output, _ = await reader.communicate(orjson.dumps(options) + b"\n" + content)
    except TimeoutError:
        raise InputError(f"the file could not be read within {_READING_S} seconds: save it as CSV") from None
    finally:
        if reader.returncode is None:
            reader.kill()
    if reader.returncode:
        raise InputError(output.decode() if reader.returncode == 2 else "the file could not be read: save it as CSV")
    return output


def _main() -> int:
    options = ListOptions(**orjson.loads(sys.stdin.buffer.readline()))
    try:
        sys.stdout.buffer.write(_read(sys.stdin.buffer.read(), options))
    except InputError as error:
        sys.stdout.buffer.write(str(error).encode())
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(_main())
