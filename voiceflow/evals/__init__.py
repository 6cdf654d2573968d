"""Scenarios, replay, simulated callers and decision scoring."""
