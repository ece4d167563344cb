from tests.parsing.conftest import saved  # noqa: F401
