from hypothesis import given, settings
from hypothesis import strategies as st

from voiceflow.calls.stream_tokens import Admission, issue_token, read_token

KEY, ADMISSION = b"key", Admission("call_1", 2)


def test_a_token_is_good_under_its_own_key_until_it_expires():
    assert read_token(KEY, issue_token(KEY, ADMISSION, 20)) == ADMISSION
    assert read_token(b"other", issue_token(KEY, ADMISSION, 20)) is None
    assert read_token(KEY, issue_token(KEY, ADMISSION, -2)) is None


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 90), st.integers(0, 90), st.text(max_size=5))
def test_a_token_that_was_changed_admits_nobody(start, length, inserted):
    token = issue_token(KEY, ADMISSION, 20)
    changed = token[:start] + inserted + token[start + length :]
    assert read_token(KEY, changed) == (ADMISSION if changed == token else None)
