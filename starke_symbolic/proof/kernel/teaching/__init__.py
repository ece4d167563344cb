"""Why a set teaches a target, and why no smaller one does."""
