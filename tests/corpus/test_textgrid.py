from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.core.errors import WorkbenchError
from workbench.corpus.annotation import Annotation
from workbench.corpus.textgrid import format_textgrid, parse_textgrid, read_textgrid
from workbench.corpus.tokens import Interval, Tier

texts = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\r") | st.sampled_from('"! =\n1'))


@st.composite
def tiers(draw):
    times = [0.0, *sorted(draw(st.sets(st.floats(1e-6, 9.9), max_size=5))), 10.0]
    points = draw(st.booleans())
    items = (Interval(start, start if points else end, draw(texts)) for start, end in pairwise(times))
    return Tier(draw(texts), tuple(items), points)


@given(
    st.lists(tiers(), max_size=3), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]), st.sampled_from(["\n", "\r\n"])
)
def test_round_trip(tmp_path_factory, tiers, encoding, newline):
    path = tmp_path_factory.getbasetemp() / "round.TextGrid"
    path.write_text(format_textgrid(tiers, 10), encoding, newline=newline)
    assert read_textgrid(path) == tuple(tiers)


@given(tiers(), st.data())
def test_a_damaged_file_gives_tiers_or_a_message(tier, data):
    text = format_textgrid([tier], 10)
    at = data.draw(st.integers(0, len(text)))
    try:
        assert len(parse_textgrid(text[:at] + data.draw(texts) + text[at + 9 :])) <= 1
    except WorkbenchError as error:
        assert str(error)


def as_praat_reads(path):
    from parselmouth import read
    from parselmouth.praat import call

    grid = read(str(path))
    for tier in range(1, call(grid, "Get number of tiers") + 1):
        if call(grid, "Is interval tier", tier):
            count, questions = call(grid, "Get number of intervals", tier), ["start time of", "end time of", "label of"]
            yield [tuple(call(grid, f"Get {what} interval", tier, n + 1) for what in questions) for n in range(count)]
        else:
            count, questions = call(grid, "Get number of points", tier), ["time of", "time of", "label of"]
            yield [tuple(call(grid, f"Get {what} point", tier, n + 1) for what in questions) for n in range(count)]


def plain(tiers):
    return [[(item.start, item.end, item.text) for item in tier.intervals] for tier in tiers]


def test_every_sample_reads_as_in_praat(shared):
    paths = list((shared / "samples").glob("*/*.TextGrid"))
    assert len(paths) >= 12
    for path in paths:
        assert plain(read_textgrid(path)) == list(as_praat_reads(path)), path.name


def test_praat_reads_what_is_written_with_the_gaps_filled(tmp_path):
    path = tmp_path / "a.TextGrid"
    written = [Tier("語", (Interval(0.5, 1, 'a "ʃ"'),)), Tier("p", (Interval(1, 1, "H*"),), points=True)]
    path.write_text(format_textgrid(written, 2), "utf-8")
    assert list(as_praat_reads(path)) == [[(0, 0.5, ""), (0.5, 1, 'a "ʃ"'), (1, 2, "")], [(1, 1, "H*")]]


def test_a_wrong_count_loses_no_interval_in_silence():
    text = format_textgrid([Tier("a", (Interval(0, 1, "x"), Interval(1, 2, "y")))], 2)
    for count, cause in [(1, "more intervals"), (3, "ends too soon")]:
        with pytest.raises(WorkbenchError, match=cause):
            parse_textgrid(text.replace("size = 2", f"size = {count}"))


def test_a_part_counts_from_its_own_start():
    tier = Tier("a", (Interval(0, 1, "x"), Interval(1, 3, "y"), Interval(3, 5, "z")))
    assert plain(Annotation([tier]).between(1, 4)) == [[(0, 2, "y"), (2, 3, "z")]]


stretches = st.lists(st.integers(0, 12), min_size=2, max_size=2, unique=True).map(sorted)


@given(st.lists(stretches, max_size=8), stretches)
def test_a_part_misses_no_interval_or_point_in_whatever_order_they_come(spans, part):
    intervals = Tier("a", tuple(Interval(*span, str(span)) for span in spans))
    points = Tier("b", tuple(Interval(span[0], span[0], str(span)) for span in spans), points=True)
    assert [[item.text for item in tier.intervals] for tier in Annotation([intervals, points]).between(*part)] == [
        [str(span) for span in spans if {*range(*span)} & {*range(*part)}],
        [str(span) for span in spans if part[0] <= span[0] <= part[1]],
    ]
