"""Decompositions found in floating point, then boxed or recovered exactly."""
