"""The starke command. All printing lives here."""
