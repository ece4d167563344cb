"""Claims about targets whose coefficients are algebraic, or hold a parameter."""
