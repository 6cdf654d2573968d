"""Gives a place on the canvas to each step that came without one."""

from collections import defaultdict, deque

from voiceflow.flow.importers.draft import Draft

COLUMN, ROW = 360, 220


def lay_out(draft: Draft) -> None:
    """Each goes right of the step that first leads to it, in the first free row."""
    steps = draft.steps
    taken = {_cell(step["position"]) for step in steps.values() if "position" in step}
    next_free: dict[tuple[int, int], int] = defaultdict(int)
    seen = set()
    for root in (draft.first_step, *(path["to"] for path in draft.anywhere), *steps):
        queue = deque([(root, (-1, 0))])
        while queue:
            step_id, after = queue.popleft()
            if step_id in seen or step_id not in steps:
                continue
            seen.add(step_id)
            step = steps[step_id]
            if "position" not in step:
                while (cell := (after[0] + 1, after[1] + next_free[after])) in taken:
                    next_free[after] += 1
                taken.add(cell)
                step["position"] = {"x": cell[0] * COLUMN, "y": cell[1] * ROW}
            queue.extend((path["to"], _cell(step["position"])) for path in step["paths"])


def _cell(position: dict[str, float]) -> tuple[int, int]:
    return round(position["x"] / COLUMN), round(position["y"] / ROW)
