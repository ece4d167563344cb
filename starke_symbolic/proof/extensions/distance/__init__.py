"""The distance from a function that is taught to the target."""
