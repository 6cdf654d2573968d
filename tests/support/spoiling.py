"""Hypothesis strategies for any JSON value, and for a good document with parts replaced."""

import copy

from hypothesis import strategies as st

json_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(10**17), 10**17)
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(max_size=8)
    | st.sampled_from(["", "no", "1e3", "a\nb\n", "{x}", "{{a b}}", "hang_up", "_back", "always", "rule", "in", "<<"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3),
    max_leaves=6,
)


def _slots(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _slots(value[key])


@st.composite
def spoiled(draw, document):
    """Parts are removed, or replaced by any value or by another part of the document."""
    document = copy.deepcopy(document)
    chance = draw(st.randoms(use_true_random=True))
    for _ in range(draw(st.integers(1, 4))):
        if slots := list(_slots(document)):
            (holder, key), (other, other_key) = chance.choice(slots), chance.choice(slots)
            if chance.random() < 0.2:
                del holder[key]
            else:
                holder[key] = copy.deepcopy(other[other_key]) if chance.random() < 0.3 else draw(json_values)
    return document
