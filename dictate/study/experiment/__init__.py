"""Comparing ways of using the source on the same recordings."""
