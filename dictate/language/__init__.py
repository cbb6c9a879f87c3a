"""Tokens, numbers, spoken punctuation, commands and typography, from one data file per language."""
