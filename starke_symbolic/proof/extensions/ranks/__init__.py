"""Further rules and witnesses for a Waring rank."""
