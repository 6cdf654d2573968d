"""Codecs, voice detection, turn-taking and playout. Knows nothing of flows."""
