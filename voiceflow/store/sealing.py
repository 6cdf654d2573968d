"""JSON, encrypted for storage."""

import json
from typing import Any

from cryptography.fernet import Fernet


def seal(cipher: Fernet, value: Any) -> bytes:
    return cipher.encrypt(json.dumps(value, default=str).encode())


def unseal(cipher: Fernet, sealed: bytes) -> Any:
    return json.loads(cipher.decrypt(sealed))
