from itertools import chain

from hypothesis import given
from hypothesis import strategies as st

from workbench.core.sequences import batched, grouped


@given(st.lists(st.integers(0, 9)), st.integers(1, 12))
def test_batches_hold_every_item_in_order_and_just_enough(sizes, enough):
    batches = list(batched(sizes, enough, int))
    assert list(chain(*batches)) == sizes
    assert all(sum(batch) >= enough for batch in batches[:-1])
    assert all(batch and sum(batch[:-1]) < enough for batch in batches)


def test_batches_count_items_by_default():
    assert list(batched(range(5), 2)) == [[0, 1], [2, 3], [4]]


def test_groups_keep_their_order():
    assert list(grouped(["bb", "a", "aa"], len).items()) == [(2, ["bb", "aa"]), (1, ["a"])]
