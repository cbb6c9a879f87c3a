"""What predicts the target: MT, imported n-best lists, memory, glossary, past corrections."""
