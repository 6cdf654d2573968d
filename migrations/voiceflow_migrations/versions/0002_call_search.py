"""The full-text index over each call's words."""

from alembic import op

revision = "0002"
down_revision = "0001"

_ADD = "INSERT INTO call_words_index (rowid, words) VALUES (new.position, new.words);"
_REMOVE = "INSERT INTO call_words_index (call_words_index, rowid, words) VALUES ('delete', old.position, old.words);"
_SQLITE = (
    "CREATE VIRTUAL TABLE call_words_index USING fts5"
    "(words, content=call_words, content_rowid=position, tokenize=ascii, detail=none, columnsize=0)",
    f"CREATE TRIGGER call_words_added AFTER INSERT ON call_words BEGIN {_ADD} END",
    f"CREATE TRIGGER call_words_changed AFTER UPDATE ON call_words BEGIN {_REMOVE} {_ADD} END",
    f"CREATE TRIGGER call_words_removed AFTER DELETE ON call_words BEGIN {_REMOVE} END",
)
_POSTGRESQL = (
    # With its true cost, or the planner splits every call's words in search of a rare one instead of using the index.
    "CREATE FUNCTION call_words_split(words text) RETURNS text[] LANGUAGE plpgsql IMMUTABLE COST 1000"
    " AS $$ BEGIN RETURN string_to_array(words, ' '); END $$",
    "CREATE INDEX call_words_index ON call_words USING gin (call_words_split(words))",
)


def upgrade() -> None:
    for statement in _POSTGRESQL if op.get_bind().dialect.name == "postgresql" else _SQLITE:
        op.execute(statement)
