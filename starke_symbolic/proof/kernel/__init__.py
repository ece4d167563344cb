"""The core of the checker: the format, and the theorems that the common claims rest on."""
