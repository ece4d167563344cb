"""Kernels, regularizers, learners and targets."""
