"""Lower bounds on the rank of a form, one file a rule."""
