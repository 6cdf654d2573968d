import pytest

from voiceflow.api.reference import examples
from voiceflow.flow.check import Context, Publish, check


@pytest.mark.parametrize("example", examples(), ids=lambda example: example.id)
def test_an_example_can_be_published_without_keys_and_has_no_warning(example):
    findings = check(example.document, Context(publish=Publish(has_reply_model=False)))
    assert [finding.message for finding in findings if finding.level != "note"] == []
