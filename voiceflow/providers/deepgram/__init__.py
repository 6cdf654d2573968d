"""Recognition and speech from Deepgram."""
