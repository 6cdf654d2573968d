"""The one async driver of a conversation, and the phone, web and chat channels."""
