"""Background work: webhooks, scheduled calls and retention."""
