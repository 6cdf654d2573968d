"""A telephone in software: it rings a server as Twilio would, and hears what a caller would."""
