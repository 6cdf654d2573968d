"""Adds an uploaded list to a campaign without holding up the calls in progress.

A large file is read by this module run as a program, since a thread would share the event loop's interpreter.
"""

import asyncio
import sys
from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

import orjson

from voiceflow.errors import InputError
from voiceflow.jobs.campaigns.contact_list import BadRow, Contact, ContactList, ListOptions, read_contact_list

BATCH = 500
_SMALL_BYTES = 20_000
_READING_S = 120


def in_batches(rows: list[Any]) -> Iterator[list[Any]]:
    return (rows[start : start + BATCH] for start in range(0, len(rows), BATCH))


async def read_upload(content: bytes, options: ListOptions) -> ContactList:
    if len(content) < _SMALL_BYTES and not content.startswith(b"PK"):
        return await asyncio.to_thread(read_contact_list, content, options)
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
    head, *batches = output.splitlines()
    result = ContactList(**orjson.loads(head))
    for batch in batches:
        contacts, bad_rows = orjson.loads(batch)
        result.contacts += map(Contact._make, contacts)
        result.bad_rows += map(BadRow._make, bad_rows)
        await asyncio.sleep(0)
    return result


def _main() -> int:
    options = ListOptions(**orjson.loads(sys.stdin.buffer.readline()))
    try:
        result = read_contact_list(sys.stdin.buffer.read(), options)
    except InputError as error:
        sys.stdout.buffer.write(str(error).encode())
        return 2
    lines = [
        asdict(replace(result, contacts=[], bad_rows=[])),
        *((batch, []) for batch in in_batches(result.contacts)),
        *(([], batch) for batch in in_batches(result.bad_rows)),
    ]
    sys.stdout.buffer.writelines(orjson.dumps(line, default=tuple) + b"\n" for line in lines)
    return 0


if __name__ == "__main__":
    sys.exit(_main())
