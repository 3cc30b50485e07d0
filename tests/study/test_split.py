from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from workbench.corpus.tokens import ROLES, Token
from workbench.study.recipe import SplitSettings
from workbench.study.split import assign_roles, has_words, recorded_order, reused_audio


def sittings(repetitions, words="ab", speaker="s", seconds=1):
    """`repetitions` of each word in each session."""
    said = [(str(n + 1), word) for n, count in enumerate(repetitions) for _ in range(count) for word in words or [""]]
    return [
        Token(speaker=speaker, rate=100, length=100 * seconds, session=session, word=word, id=id, digest=str(id))
        for id, (session, word) in enumerate(said)
    ]


def initials(tokens, **settings):
    """The roles of the first word's repetitions, as e, m and t."""
    ordered = recorded_order(tokens)
    roles, _ = assign_roles(ordered, SplitSettings(**settings), has_words(tokens))
    return "".join(roles.get(token.id, "-")[0] for token in ordered if token.word == ordered[0].word)


@pytest.mark.parametrize(
    ("repetitions", "expected"),
    [
        ([10] + [2] * 8, "e" * 10 + "m" * 8 + "t" * 8),  # the thesis
        ([3, 1, 1, 1], "eeemtt"),
        ([1] * 10, "eeeemmmttt"),  # too little in the first session
        ([5, 5], "eeeemmmttt"),
        ([3], "emt"),
        ([2], "et"),
    ],
)
def test_the_default_split(repetitions, expected):
    assert initials(sittings(repetitions)) == expected


def test_free_speech_needs_seconds_rather_than_repetitions():
    assert initials(sittings([2, 4, 4], words="", seconds=30)) == "eemmmmtttt"
    assert initials(sittings([2, 4, 4], words="", seconds=1)) == "eeeemmmttt"


def test_session_10_follows_session_9_whatever_the_order_of_import():
    tokens = sorted(sittings([1] * 11, words="a"), key=lambda token: token.session)
    ordered = recorded_order([replace(token, id=id) for id, token in enumerate(tokens)])
    assert [token.session for token in ordered] == [str(n) for n in range(1, 12)]


def test_given_roles_stand_and_the_rest_fill_the_missing_ones():
    tokens = [replace(token, role="test") if token.id < 3 else token for token in sittings([10], words="a")]
    assert initials(tokens) == "ttteeeemmm"
    assert initials(tokens, by="repetitions") == "eeeemmmttt"


def test_words_said_once_are_no_words():
    assert has_words(sittings([2])) and not has_words(sittings([1])) and not has_words(sittings([5], words=""))


def test_copies_and_overlaps_serve_only_in_the_earliest_role():
    first, copy, overlapping, adjoining = (replace(token, source="long.wav") for token in sittings([4], words="a"))
    tokens = [
        first,
        replace(copy, digest=first.digest, source="copy.wav"),
        replace(overlapping, start_s=0.5, length=50),
        replace(adjoining, start_s=1.0),
    ]
    assert reused_audio(tokens, {0: "enrol", 1: "test", 2: "measure", 3: "test"}) == {1, 2}
    assert reused_audio(tokens, {0: "test", 1: "enrol", 2: "test", 3: "enrol"}) == {0}


@given(st.lists(st.integers(1, 6), min_size=1, max_size=6).filter(lambda counts: sum(counts) >= 3))
def test_roles_follow_each_other_in_time_and_none_is_empty(repetitions):
    found = initials(sittings(repetitions))
    assert found == "".join(sorted(found))
    assert set(Counter(found)) == {role[0] for role in ROLES}
