"""The distance between two hypotheses in a kernel's norm, enclosed in a ball."""
