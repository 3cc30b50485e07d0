from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from workbench.core.errors import WorkbenchError
from workbench.corpus.scripts import Script, Slot, built_in_prompts, look_like_words, parse_prompts
from workbench.corpus.sittings import ATTEMPTS, Sitting, sessions_for
from workbench.corpus.tokens import Token

SCRIPT = Script(prompts=("a", "b"), rounds=2)


def recorded(*slots, script=SCRIPT, session="1", **changes):
    sitting = Sitting(script, "s", session, ())
    return [replace(sitting.new_token(Slot(*slot), 8000, ""), id=id, **changes) for id, slot in enumerate(slots, 1)]


def test_the_thesis_protocol():
    script = Script(prompts=built_in_prompts("thesis"), thesis_protocol=True)
    assert len(set(script.prompts)) == 20
    assert [slot.text for slot in script.slots("s", "1")] == [*script.prompts] * 10
    later = [tuple(slot.text for slot in script.slots("s", str(session))) for session in range(2, 10)]
    assert len(set(later)) == 8
    assert all(sorted(texts) == sorted(script.prompts * 2) for texts in later)
    assert sessions_for(script, "s", []) == ([str(number) for number in range(1, 10)], "1")


@given(st.lists(st.text(min_size=1), min_size=2, max_size=8, unique=True), st.integers(1, 6), st.text())
def test_each_random_round_has_every_prompt_once_and_none_comes_twice_running(prompts, rounds, speaker):
    script = Script(prompts=tuple(prompts), rounds=rounds, order="random")
    slots = script.slots(speaker, "1")
    assert slots == script.slots(speaker, "1")
    assert all(first.text != second.text for first, second in pairwise(slots))
    for number in range(rounds):
        assert set(slots[number * len(prompts) :][: len(prompts)]) == {Slot(text, number + 1) for text in prompts}


def test_prompts_as_people_type_them():
    assert parse_prompts("\ufeff yes \r\n\r\ncafe\u0301\t\r\n  نعم\n") == ("yes", "café", "نعم")
    assert look_like_words(built_in_prompts("digits"))
    assert not look_like_words(built_in_prompts("sentences"))
    assert not look_like_words(("今天早上我们一起去公园散步。",))


@pytest.mark.parametrize("prompts", [(), ("a",) * 1001, ("a" * 1001,)])
def test_unusable_scripts_are_refused(prompts):
    with pytest.raises(WorkbenchError):
        Script(prompts=prompts).check()


def test_a_bad_take_comes_again_at_the_end_but_not_for_ever():
    bad, good = recorded(("a", 1), excluded=True), recorded(("b", 1), ("a", 2), ("b", 2))
    assert Sitting(SCRIPT, "s", "1", bad).next_from(1) == 1
    assert Sitting(SCRIPT, "s", "1", bad + good).next_from(4) == 0
    given_up = Sitting(SCRIPT, "s", "1", bad * ATTEMPTS + good)
    assert (given_up.next_from(0), given_up.missing) == (None, [0])


def test_an_unfinished_session_is_resumed_and_a_finished_one_is_followed():
    tokens = recorded(*SCRIPT.slots("s", "1"))
    assert sessions_for(SCRIPT, "s", tokens[:3])[1] == "1"
    assert sessions_for(SCRIPT, "s", tokens)[1] == "2"
    assert sessions_for(SCRIPT, "other", tokens)[1] == "1"


def test_imported_tokens_fill_slots_whatever_their_labels():
    token = Token(speaker="s", session="1", word="b", rate=8000, source="b.wav", labels={"recorded": "May"})
    assert Sitting(SCRIPT, "s", "1", [token]).missing == [0, 2, 3]
