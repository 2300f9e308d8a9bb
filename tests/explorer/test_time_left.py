"""The time left, on a clock that the test moves."""

import re

from rademacher._explorer.time_left import TimeLeft


def told(*reports):
    """The numbers and units in what is said at each (seconds, done, total)."""
    time_left = TimeLeft(iter([0, *(seconds for seconds, *_ in reports)]).__next__)
    return [re.findall(r"\d+ [smh]", time_left.in_words(done, total)) for _, done, total in reports]


def test_the_pace_leaves_out_the_wait_for_the_first_draw():
    assert told((30, 1, 101), (31, 2, 101), (33, 4, 101), (80, 51, 101), (130, 101, 101)) == [
        [],
        [],
        ["2 m"],
        ["50 s"],
        [],
    ]


def test_a_short_job_shows_none():
    assert told((0, 1, 10), (3, 4, 10), (8, 9, 10)) == [[], [], []]


def test_each_series_has_its_own_pace():
    first = (0, 1, 99), (98, 99, 99)
    assert told(*first, (99, 1, 99), (102, 13, 99))[2:] == [[], ["25 s"]]
    assert told(*first, (99, 100, 199), (102, 112, 199))[2:] == [[], ["25 s"]]


def test_a_job_that_would_be_cut_off_names_the_limit():
    assert told((0, 1, 541), (10, 11, 541))[1] == ["9 m"]
    assert told((100, 1, 541), (110, 11, 541))[1] == ["9 m", "10 m"]
    assert told((0, 1, 7211), (10, 11, 7211))[1] == ["2 h", "10 m"]
