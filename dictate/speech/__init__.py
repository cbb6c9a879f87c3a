"""The speech engines, and the one recogniser that combines them with the evidence."""
