import gc
import pickle

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from starke_symbolic import StarkeError, time_limits
from starke_symbolic.cli.main import starke as command
from tests.firing import pytest_addoption, pytest_configure  # noqa: F401

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=25,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_collection_finish():
    # Otherwise each full collection walks every library's objects.
    gc.freeze()


@pytest.fixture
def few_tries(monkeypatch):
    """Where the bounds cannot meet, the search with free points fails from every random start."""
    monkeypatch.setattr("starke_symbolic.teaching.limited._TRIES", (3, 12))


def as_if_in_a_child(search, _seconds):
    """A fork costs more than most commands. Answers and errors must still survive the pipe."""
    try:
        for answer in search():
            yield pickle.loads(pickle.dumps(answer))
    except StarkeError as error:
        raise pickle.loads(pickle.dumps(error)) from None


@pytest.fixture
def starke(tmp_path, monkeypatch):
    """Runs the command in an empty folder. An error that is not ours fails the test.

    The command has a real child process, and a time limit, only if it is given --time-limit.
    """
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        words = list(map(str, arguments))
        with monkeypatch.context() as patch:
            if "--time-limit" not in words:
                patch.setattr(time_limits, "_in_child_process", as_if_in_a_child)
            return CliRunner().invoke(command, words, catch_exceptions=False)

    return run
