"""Forms, exact linear algebra, algebraic numbers and balls."""
