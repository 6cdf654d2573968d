"""Argon2, off the event loop. Each hash takes 64 MB, so only two run at once."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from pydantic import Field

NewPassword = Annotated[str, Field(min_length=10, max_length=1000)]
_HASHER = PasswordHasher()
_THREADS = ThreadPoolExecutor(2, thread_name_prefix="passwords")


async def hash_password(password: str) -> str:
    return await asyncio.get_running_loop().run_in_executor(_THREADS, _HASHER.hash, password)


async def is_right_password(password: str, password_hash: str | None) -> bool:
    if password_hash is None:
        await hash_password(password)  # an unknown user takes as long as a wrong password
        return False
    try:
        return await asyncio.get_running_loop().run_in_executor(_THREADS, _HASHER.verify, password_hash, password)
    except VerificationError:
        return False
