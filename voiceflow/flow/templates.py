"""`{name}` and `{{name}}` placeholders. Values go in once and are never expanded again."""

import re
from collections.abc import Callable, Iterator

PLACEHOLDER = re.compile(r"\{\{\s*([^\W\d][\w.-]*)\s*\}\}|\{([^\W\d][\w.-]*)\}")


def names_in(template: object) -> Iterator[str]:
    """The names that a text uses, or that the texts inside a list or mapping do."""
    if isinstance(template, str):
        yield from (match[1] or match[2] for match in PLACEHOLDER.finditer(template))
    elif isinstance(template, dict | list | tuple):
        for part in template.values() if isinstance(template, dict) else template:
            yield from names_in(part)


def sole_name(template: object) -> str | None:
    """The name, if the template is one placeholder and nothing else: such a value keeps its type."""
    match = PLACEHOLDER.fullmatch(template.strip()) if isinstance(template, str) else None
    return (match[1] or match[2]) if match else None


def render(template: str, text_of: Callable[[str], str]) -> str:
    return PLACEHOLDER.sub(lambda match: text_of(match[1] or match[2]), template)
