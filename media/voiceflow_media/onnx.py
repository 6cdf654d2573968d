"""ONNX Runtime, set up for many small jobs side by side."""

from pathlib import Path
from typing import Any


def one_thread_session(model: Path) -> Any:
    """A second thread does not speed these models up, and would take a core from another call."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    # Every input has another length, so an arena or a plan would only grow to the longest and stay there.
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])
