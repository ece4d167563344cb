"""Tests that need Lean 4. `make lean` runs them; `make test` does not."""
