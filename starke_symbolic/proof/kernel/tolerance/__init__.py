"""How near a few terms can come to a target, and how near stated ones do."""
