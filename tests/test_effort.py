"""A search shows its progress, and a result with a gap says what was tried."""

import io
import sys

import pytest

from starke_symbolic import LimitError, teach, verify, waring_rank
from starke_symbolic.effort import Attempts, listening, report
from starke_symbolic.rank import driver
from starke_symbolic.time_limits import best_answer


@pytest.mark.parametrize("verb", [waring_rank, teach])
def test_a_finished_search_with_a_gap_lists_its_attempts(verb, monkeypatch):
    monkeypatch.setattr(driver, "_slow_methods", lambda _: [])
    result = verb("x^2*y^2*z^2")
    assert result.status == "bounded" and result.more_time_may_help is False
    assert "interpolating" in result.to_json()["tried"]
    assert "more time  would not help" in result.to_text()
    assert verify(result.certificate).more_time_may_help is None
    assert verb("x^2*y").tried == ()


@pytest.mark.parametrize(
    ("error", "outlook"), [(KeyboardInterrupt(), "may help"), (LimitError("large"), "would not")]
)
def test_only_a_search_that_was_stopped_asks_for_more_time(error, outlook):
    def search():
        for size in (9, 7, 8):
            report(f"looking for {size} terms")
            yield size
        raise error

    attempts, heard = Attempts(), []
    with listening(heard.append):
        assert best_answer(search, None, attempts) == (8, True)
    assert attempts.activities == ("looking for 7 to 9 terms",) and len(heard) == 3
    assert attempts.outlook.startswith(outlook)


class Notebook(io.StringIO):
    __module__ = "ipykernel.iostream"


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize("stream", [Notebook, Terminal, io.StringIO])
def test_a_call_in_python_shows_progress_only_to_someone_who_watches(stream, monkeypatch):
    monkeypatch.setattr("starke_symbolic.effort._QUIET_SECONDS", 0)
    monkeypatch.setattr(sys, "stderr", shown := stream())
    teach("x^2 - y^2")
    text = shown.getvalue()
    if stream is io.StringIO:
        assert not text
    else:
        *_, last, cleared = filter(None, text.split("\r"))
        assert text.startswith("\rcompleting square 1 (") and "\n" not in text
        assert cleared == " " * len(last.rstrip())
