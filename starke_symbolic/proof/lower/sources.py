"""The works that several rules cite."""

IARROBINO_KANEV = "Iarrobino and Kanev, Power Sums, Gorenstein Algebras, and Determinantal Loci"
REZNICK = "Reznick, On the length of binary forms"
