"""The agent document: model, rules, templates, Check and importers. No I/O."""
