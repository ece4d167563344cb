"""The starke command, one file a subcommand. All printing lives here."""
