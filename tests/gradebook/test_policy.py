"""The course's rules, against independent statements of them."""

from datetime import UTC, datetime, timedelta
from itertools import product
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from slopegrade.course import Course, LatePolicy, Policy
from slopegrade.errors import GraderError
from slopegrade.policy import days_late, penalty_percent, standing
from tests.support import write

PAIRS = [["hw1", "hw8"], ["hw2", "hw3"], ["hw4", "hw5"], ["hw6", "hw7"]]
names = st.sampled_from([name for pair in PAIRS for name in pair])
points = st.integers(0, 400).map(lambda quarters: quarters / 4)
scores = st.dictionaries(names, points)
moments = st.datetimes(datetime(2027, 1, 1), datetime(2027, 12, 31), timezones=st.just(UTC))


@given(scores)
def test_the_total_is_the_best_choice_of_one_from_each_pair(scores):
    result = standing(PAIRS, scores)
    assert result.total == max(sum(scores.get(name, 0) for name in choice) for choice in product(*PAIRS))
    assert all(best.score == scores.get(best.source, 0) for best in result.groups)


@given(scores, names, points)
def test_more_points_never_lower_the_total(scores, name, extra):
    gain = standing(PAIRS, scores | {name: scores.get(name, 0) + extra}).total - standing(PAIRS, scores).total
    assert 0 <= gain <= extra


@given(scores, names)
def test_an_undecided_score_is_never_a_zero(scores, name):
    result = standing(PAIRS, scores | {name: None})
    assert result.total is None
    assert [best.score is None for best in result.groups] == [name in pair for pair in PAIRS]


@given(moments, st.integers(-(10**6), 10**6), st.integers(0, 120), st.sampled_from(["Asia/Kolkata", "Europe/Oslo"]))
def test_days_late_counts_elapsed_time_in_any_zone(due, seconds, grace, zone):
    policy = Policy(time_zone=zone, late=LatePolicy(grace_minutes=grace))
    handed_in = due + timedelta(seconds=seconds)
    expected = next(days for days in range(20) if seconds <= 60 * grace + 86_400 * days)
    assert days_late(handed_in.astimezone(ZoneInfo(zone)), due.astimezone(ZoneInfo(zone)), policy) == expected


@given(st.integers(0, 40), st.integers(0, 100), st.none() | st.integers(0, 10))
def test_a_penalty_only_grows_and_is_none_by_default(days, percent, most):
    late = LatePolicy(percent_per_day=percent, max_days=most)
    assert 0 == penalty_percent(0, late) <= penalty_percent(days, late) <= penalty_percent(days + 1, late) <= 100
    assert penalty_percent(days, LatePolicy()) == 0


def test_a_day_is_24_hours_when_the_clocks_go_forward():
    due, policy = datetime(2027, 3, 13, 12), Policy(time_zone="America/New_York")
    assert days_late(datetime(2027, 3, 14, 12, 30), due, policy) == 1


def test_a_date_alone_means_its_end(tmp_path):
    write(tmp_path / "course.toml", '[assignments.hw1]\ndue = 2027-01-15\n[policy]\ntime_zone = "Asia/Tokyo"')
    settings = Course.load(tmp_path).settings
    times = datetime(2027, 1, 15, 14, 59, 59, tzinfo=UTC), datetime(2027, 1, 15, 15, tzinfo=UTC)
    assert [days_late(time, settings.assignments["hw1"].due, settings.policy) for time in times] == [0, 1]


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ('due = "Friday"', "assignments.hw1.due"),
        ("due = 2027-01-15T23:59:00", "policy.time_zone"),
        ('[policy]\ntime_zone = "Mars/Base"', "policy.time_zone"),
        ("[policy.late]\npercent_per_day = 110", "policy.late.percent_per_day"),
        ("[policy.late]\npercent = 10", "policy.late"),
    ],
)
def test_a_wrong_setting_names_its_key(tmp_path, text, key):
    write(tmp_path / "course.toml", f"[assignments.hw1]\n{text}")
    with pytest.raises(GraderError, match=key):
        Course.load(tmp_path)
