"""Turns other products' names into names that are usable here, and unique."""

import re
import unicodedata
from collections.abc import Iterable

from voiceflow.flow.model import is_reserved


class UniqueNames:
    def __init__(self, longest: int, prefix: str, taken: Iterable[str] = ()) -> None:
        self._longest, self._prefix = longest, prefix
        self._copies = dict.fromkeys(taken, 1)

    def is_usable(self, name: str) -> bool:
        return name == self._usable(name)

    def _usable(self, name: str) -> str:
        unaccented = "".join(char for char in unicodedata.normalize("NFKD", name) if not unicodedata.combining(char))
        plain = re.sub(r"[^A-Za-z0-9_-]+", "_", unaccented)
        return (plain if plain[:1].isalpha() else f"{self._prefix}_{plain.strip('_')}".rstrip("_"))[: self._longest]

    def claim(self, wanted: str) -> str:
        name = base = self._usable(wanted)
        while name in self._copies:
            self._copies[base] += 1
            suffix = f"_{self._copies[base]}"
            name = base[: self._longest - len(suffix)] + suffix
        self._copies[name] = 1
        return name


def field_name(name: str) -> str:
    """A name that a path can collect and a template can read."""
    plain = re.sub(r"[^\w-]+", "_", name.strip())
    return plain if plain[:1].isalpha() and not is_reserved(plain) else f"value_{plain.strip('_')}"


def dotted(path: str) -> str:
    """`$.slots[0]['time']` as `slots.0.time`."""
    return re.sub(r"""\[['"]?([^\[\]'"]*)['"]?\]""", r".\1", path.strip()).removeprefix("$").strip(".")


def value_name(path: str) -> str:
    root, *rest = dotted(path).split(".")
    return ".".join([field_name(root), *(re.sub(r"[^\w-]+", "_", part) for part in rest)])
