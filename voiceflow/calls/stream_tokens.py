"""The token that lets a media stream into one leg of one call. Any node can check it; a leg can be claimed once."""

import hashlib
import hmac
import time
from typing import NamedTuple


class Admission(NamedTuple):
    call_id: str
    leg: int


def _signed(key: bytes, claims: str) -> str:
    return f"{claims}.{hmac.new(key, f'stream {claims}'.encode(errors='replace'), hashlib.sha256).hexdigest()}"


def issue_token(key: bytes, admission: Admission, valid_s: float) -> str:
    return _signed(key, f"{admission.call_id}.{admission.leg}.{round(time.time() + valid_s)}")


def read_token(key: bytes, token: str) -> Admission | None:
    claims = token.rpartition(".")[0]
    if not token.isascii() or not hmac.compare_digest(token, _signed(key, claims)):
        return None
    call_id, leg, valid_until = claims.rsplit(".", 2)
    return Admission(call_id, int(leg)) if time.time() <= int(valid_until) else None
