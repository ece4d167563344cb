"""Witnesses: decompositions of a form into powers of linear forms."""
