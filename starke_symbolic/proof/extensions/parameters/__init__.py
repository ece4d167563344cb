"""Claims that hold for every value of a parameter, in the target or in the regularizer."""
