"""Claims that hold for every value of a parameter in the regularizer."""
