"""Finds credentials in what is imported, and keeps them out of the agent and the report."""

import re
from typing import Any
from urllib.parse import unquote

from voiceflow.flow.templates import PLACEHOLDER, names_in

REMOVED = "[removed]"
_SHORTEST_SECRET = 8
_NAMES = (
    "id",
    "first_step",
    "type",
    "tool",
    "name",
    "op",
    "field",
    "connector",
    "to",
    "tools",
)  # striking these would break the flow
_SECRET_NAME = re.compile(
    r"(?:auth|authorization|authentication|token|secret|password|passwd|pwd|cookie|credentials?|bearer|jwt|signature"
    r"|(?:^|[^a-z]|api|access|secret|auth|(?-i:[a-z](?=K)))key|^sig)(?:[-_]?(?:id|value))?$",
    re.IGNORECASE,
)
_SECRET_WORD = re.compile(r"secret|token|passw", re.IGNORECASE)
_PLAIN_HEADERS = re.compile(r"content-type|accept(-language)?|user-agent|prefer|.*version", re.IGNORECASE)
_KEY_PREFIX = re.compile(r"(?:sk|pk|rk|key|tok|token|secret|whsec|ghp|xox[a-z]|cal_live)[-_][\w-]{6,}", re.IGNORECASE)
_HOOK_HOSTS = re.compile(r"hooks?\.(?:zapier|slack)\.com|hook\..*(?:make|integromat)\.com")
_URL = re.compile(
    r"(?P<scheme>\w{1,16}://)?(?:(?P<user>[^/?#]*)@)?(?P<host>[^/?#]*)(?P<path>[^?#]*)\??(?P<query>[^#]*)"
)
_IN_TEXT = re.compile(
    r"""(?<=[?&])([\w-]{1,40})=[^\s&"'{}<>]+|(?<=Bearer )[\w.~+/=-]{12,}|(?<=://)[^\s/:@]{1,99}:[^\s/@]{1,999}(?=@)"""
)


def is_secret_name(name: str) -> bool:
    return bool(_SECRET_NAME.search(name))


def looks_random(text: str) -> bool:
    """Such as a UUID or a key, but not `check-availability-v2`."""
    literal = PLACEHOLDER.sub("", text)
    runs = re.findall(r"[A-Za-z0-9]{8,}", literal) if len(literal) >= 12 else ()
    mixed = any(len(re.findall(r"\d+", run)) > 1 and not run.isdigit() for run in runs)
    long = any(len(run) >= 24 and not run.isalpha() for run in runs)
    labelled = _KEY_PREFIX.fullmatch(literal) or (len(literal) >= 12 and _SECRET_WORD.search(literal))
    named = labelled and re.search(r"\d\d|[A-Z]{3}", literal)
    return bool(mixed or long or named or re.search(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-", literal))


class Credentials:
    def __init__(self) -> None:
        self._secrets: set[str] = set()
        self.variables: set[str] = set()
        """Names that stood where a credential goes: their defaults are secrets too."""

    def remember(self, secret: str) -> None:
        self.variables.update(names_in(secret))
        for part in PLACEHOLDER.sub(" ", secret).split():
            self._secrets.update(text for text in (part, unquote(part)) if len(text) >= _SHORTEST_SECRET)

    def withhold_default(self, name: str, default: str) -> bool:
        """Stricter than `withhold`: a variable called `prior_auth`, or one that holds an ID, is ordinary data."""
        is_named = is_secret_name(name) and not re.search(r"[^a-z](auth|authorization|authentication)$", name.lower())
        if (
            withheld := name in self.variables
            or is_named
            or bool(_KEY_PREFIX.fullmatch(default) and looks_random(default))
        ):
            self.remember(default)
        return withheld

    def withhold(self, name: str, value: Any) -> bool:
        """Whether the value is a credential. If so it is also struck from wherever else it turns up."""
        if not isinstance(value, str) or not (is_secret_name(name) or (" " not in value and looks_random(value))):
            return False
        self.remember(value)
        return True

    def split_headers(self, headers: dict[str, str]) -> tuple[dict[str, str], list[str]]:
        """The headers to keep, and the names of the rest. Any header may carry a key, so few are trusted."""
        kept = {
            name: value
            for name, value in headers.items()
            if not self.withhold(name, value) and (_PLAIN_HEADERS.fullmatch(name) or PLACEHOLDER.fullmatch(value))
        }
        return kept, [name for name in headers if name not in kept]

    def split_url(self, url: str, stand_in: str) -> tuple[str, list[str]]:
        """The URL without credentials, and those that a connector can supply. `stand_in` replaces one in the path."""
        parts = _URL.match(url.strip())
        assert parts  # Every part is optional.
        withheld, query = [], []
        if parts["user"]:
            self.remember(parts["user"].rpartition(":")[2])
            withheld.append("the user name and password")
        for pair in filter(None, parts["query"].split("&")):
            name, equals, value = pair.partition("=")
            is_code = re.fullmatch(r"(?=.*\d)(?=.*[A-Za-z])[\w.-]{12,}", value)
            if is_code or self.withhold(name, value if equals else name):
                withheld.append(name if equals else "the query")
            else:
                query.append(pair)
        segments = parts["path"].split("/")
        secret = [place for place, segment in enumerate(segments) if self.withhold("", segment)]
        if not secret and _HOOK_HOSTS.fullmatch(parts["host"]) and any(segments):
            secret = [max(place for place, segment in enumerate(segments) if segment)]
        for count, place in enumerate(secret, 1):
            segments[place] = f"{{{stand_in}{count if count > 1 else ''}}}"
        address = f"{parts['scheme'] or ''}{parts['host']}{'/'.join(segments)}"
        return f"{address}?{'&'.join(query)}" if query else address, withheld

    def struck_from(self, value: Any) -> Any:
        """Strikes what was withheld, and tokens that people pasted into prompts, from every text."""
        known = re.compile("|".join(map(re.escape, sorted(self._secrets, key=len, reverse=True))) or "(?!)")

        def strike(part: Any) -> Any:
            if isinstance(part, dict):
                return {key: held if key in _NAMES else strike(held) for key, held in part.items()}
            if isinstance(part, list):
                return [strike(held) for held in part]
            return _IN_TEXT.sub(_without_token, known.sub(REMOVED, part)) if isinstance(part, str) else part

        return strike(value)


def _without_token(match: re.Match[str]) -> str:
    if not match[1]:
        return REMOVED
    return f"{match[1]}={REMOVED}" if is_secret_name(match[1]) else match[0]
