"""Writing and reading certificates. Nothing here is trusted: the checker sees all that it makes."""
