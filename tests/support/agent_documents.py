"""Small agent documents that need no model."""


def greeter(line="Hello.", **settings):
    """Says its line, waits for any answer, and hangs up."""
    return {
        "name": "Greeter",
        "first_step": "greet",
        "steps": [
            {"id": "greet", "type": "line", "say": line, "paths": [{"type": "always", "to": "bye"}]},
            {"id": "bye", "type": "line", "say": f"{line} Goodbye.", "tool": "hang_up"},
        ],
        **settings,
    }


def booker(**tool):
    """Runs one HTTP tool that writes."""
    outcomes = [{"type": "outcome", "outcome": "unknown", "to": "bye"}, {"type": "always", "to": "bye"}]
    document = greeter(
        tools=[{"name": "book", "type": "http", "method": "POST", "url": "https://example.com/slots", **tool}]
    )
    document["steps"][0]["paths"] = [{"type": "always", "to": "book"}]
    document["steps"].append({"id": "book", "type": "action", "tool": "book", "paths": outcomes})
    return document
