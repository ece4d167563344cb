"""The works that several rules cite."""

IARROBINO_KANEV = "Iarrobino and Kanev, Power Sums, Gorenstein Algebras, and Determinantal Loci"
BUCZYNSKI_TEITLER = "Buczyński and Teitler, Some examples of forms of high rank"
REZNICK = "Reznick, On the length of binary forms"
