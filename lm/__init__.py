"""N-gram models, interpolation, word lattices and prefix search. Scores are natural logarithms."""
