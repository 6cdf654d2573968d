import pytest

from voiceflow.errors import InputError
from voiceflow.flow.model_table import BUILT_IN
from voiceflow.offered_models import load_model_table
from voiceflow.settings import Settings


def test_costs_count_cached_tokens_at_their_own_price():
    assert BUILT_IN.get("gpt-6-luna").cost(2_000_000, 1_000_000, cached_tokens=1_000_000) == pytest.approx(0.61)
    assert BUILT_IN.speech_cost("aura-2-thalia-en", characters=2000) == pytest.approx(0.06)
    assert BUILT_IN.speech_cost("unlisted", seconds=60) == 0


def test_an_operator_adds_models_and_names_the_default(tmp_path):
    (path := tmp_path / "models.yaml").write_text("models:\n  ours: {efforts: [low], retires: 2030-01-01}")
    table = load_model_table(Settings(_env_file=None, model_table=path, model="qwen"))
    assert (table.get("ours").retires.year, table.default_for("openai")) == (2030, "qwen")
    assert table.get("qwen") and table.get("gpt-6-luna")


def test_a_wrong_table_is_named(tmp_path):
    (path := tmp_path / "models.yaml").write_text("models:\n  ours: {effort: low}")
    with pytest.raises(InputError, match=r"VOICEFLOW_MODEL_TABLE.*models\.ours\.effort"):
        load_model_table(Settings(_env_file=None, model_table=path))
