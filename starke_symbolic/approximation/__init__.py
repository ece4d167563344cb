"""ε-approximate teaching: a floating-point search for a short expansion near the target."""
