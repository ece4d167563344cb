"""Bounds on a Waring rank: decompositions above, and rules below."""
