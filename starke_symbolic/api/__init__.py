"""The public verbs and their results. Import them from the top-level package."""
