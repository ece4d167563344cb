"""The migration from version 1. It keeps the claim, and writes down the proof that was implied."""
