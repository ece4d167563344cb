"""System (6) of Qian et al. and its Gröbner bases."""
