"""The claims of the two papers, checked afresh, and small targets that test a conjecture."""
