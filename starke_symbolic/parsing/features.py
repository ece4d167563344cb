"""A fitted model's variables. They say how a table's columns may be matched to them."""


class Positions(tuple[str, ...]):
    """Names made up for a model that was fitted to an array. Columns are taken in order."""


class FittedNames(tuple[str, ...]):
    """Those of a model that was fitted to named columns. Columns with other names are refused."""
