"""A job in progress: segments, edits, event log, clock and storage. No user interface."""
