from tests.support.live import consumer, node, node_settings, standins  # noqa: F401
