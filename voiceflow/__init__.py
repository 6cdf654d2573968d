"""A voice agent server: a phone conversation as a graph of steps."""
