"""A translation dictation assistant."""
