"""The step-graph executor: inputs in, effects out. No I/O and no clock."""
