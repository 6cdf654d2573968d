"""Run by Alembic, on the connection that `voiceflow.store.schema` hands it."""

from alembic import context

from voiceflow.store.rows import all_tables

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=all_tables(),
    render_as_batch=True,
    # The search index is hand-written for each database, and no model describes it.
    include_name=lambda name, *_: not (name or "").startswith("call_words_"),
)
with context.begin_transaction():
    context.run_migrations()
