"""Replies and decisions from a language model: OpenAI, Sarvam, or any server with OpenAI's API."""
