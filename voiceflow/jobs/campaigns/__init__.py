"""Contact lists, calling hours, and choosing who is rung next."""
