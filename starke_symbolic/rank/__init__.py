"""The search for ranks: one file a method, and a driver that narrows the bounds."""
