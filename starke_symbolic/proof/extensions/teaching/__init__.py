"""Further bounds on a teaching set, one file a theorem."""
