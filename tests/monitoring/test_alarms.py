from hypothesis import given, settings
from hypothesis import strategies as st

from bearingdx.monitoring.alarms import find_alarms
from bearingdx.monitoring.outbox import Outbox
from tests.monitoring.inboxes import record


@settings(max_examples=100)
@given(st.lists(st.sampled_from(["healthy", "fault", "inconclusive"])), st.integers(1, 3))
def test_it_agrees_with_a_walk_through_the_verdicts(verdicts, run):
    expected, seen = [], []
    for place, verdict in enumerate(verdicts):
        if verdict != "inconclusive":
            seen.append(place)
            standing = expected and expected[-1][2] is None
            last = [verdicts[each] for each in seen[-run:]]
            if last == ["fault"] * run and not standing:
                expected.append([seen[-run], place, None])
            if last == ["healthy"] * run and standing:
                expected[-1][2] = place
    assert [[a.since, a.raised, a.cleared] for a in find_alarms(verdicts, run)] == expected


def test_an_alarm_is_noticed_once_outlasts_a_stop_and_clears_after_a_repair(site):
    def look():
        (condition,) = site.round().conditions
        days = [(each.since.day, each.raised.day) for each in condition.alarms]
        return condition.state, days, [each.since.day for each in Outbox(site.out).notices]

    site.days("pump", ["outer", "outer"], first=4)
    assert look() == ("suspect", [], [])
    site.days("pump", ["stopped", "outer", "stopped", "stopped", "stopped"], first=6)
    assert look() == ("alarm", [(4, 7)], [4])
    assert list(site.rows.verdict[-3:]) == ["inconclusive"] * 3
    site.days("pump", ["healthy", "outer", "outer"], first=1)  # These come late.
    assert look() == ("alarm", [(2, 4)], [4])
    record(site.inbox / "pump/2024-03-03_18-00.npy", "healthy", 40)
    assert look() == ("alarm", [(4, 7)], [4])
    site.days("pump", ["healthy"] * 3, first=11)
    assert look() == ("healthy", [(4, 7)], [4])
    site.days("pump", ["inner"] * 3, first=14)
    assert look() == ("alarm", [(4, 7), (14, 16)], [4, 14])
    assert [each.faults for each in Outbox(site.out).notices] == [["outer"], ["inner"]]


def test_an_urgent_fault_needs_no_run_and_another_word_breaks_one():
    verdicts = ["fault", "between", "fault", "fault", "healthy", "between", "healthy", "healthy"]
    assert find_alarms(verdicts, 3) == []
    (alarm,) = find_alarms(verdicts, 3, [place == 3 for place in range(8)])
    assert (alarm.since, alarm.raised, alarm.cleared) == (2, 3, None)


def test_a_worsening_and_another_component_notify_again_but_a_dip_does_not(site):
    for first, states in [
        (1, ["outer"] * 3),
        (4, ["severe outer"]),
        (5, ["outer", "outer", "severe outer"]),
        (8, ["outer inner"] * 2),
        (10, ["outer inner"] * 2),
    ]:
        site.days("pump", states, first)
        site.round()
    assert [(n.severity, sorted(n.faults), n.file[8:10]) for n in Outbox(site.out).notices] == [
        ("moderate", ["outer"], "03"),
        ("severe", ["outer"], "04"),
        ("severe", ["inner", "outer"], "10"),
    ]
