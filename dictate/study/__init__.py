"""Scores, productivity, projections, statistics, simulations, experiments and reports."""
