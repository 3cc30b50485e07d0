import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.core.errors import WorkbenchError
from workbench.corpus.labels import clean
from workbench.corpus.patterns import Pattern
from workbench.corpus.proposing import propose_pattern

names = st.text(st.characters(categories=["L", "Nd"]), min_size=1, max_size=8)


@given(names, names, names, st.sampled_from(["_", "-", "/", " ", "_(+"]))
def test_labels_in_any_script_come_back(speaker, word, take, between):
    labels = Pattern(f"{{speaker}}{between}{{word}}.{{take}}.wav").labels(f"/a_b/{speaker}{between}{word}.{take}.WAV")
    assert labels == {"speaker": clean(speaker), "word": clean(word), "take": clean(take)}


@pytest.mark.parametrize(
    ("pattern", "path", "labels"),
    [
        (
            "{word}/{speaker}_NO_{session}.wav",
            "/c/up/00000021_NO_06.wav",
            {"word": "up", "speaker": "00000021", "session": "06"},
        ),
        ("{speaker}_{word}", "/c/007_NA.flac", {"speaker": "007", "word": "NA"}),
        ("{speaker}_*.wav", "/c/ann_go_1.wav", {"speaker": "ann"}),
        ("{speaker}_NO.wav", "/c/mary_ann_NO.wav", {"speaker": "mary_ann"}),
        ("{speaker}/{speaker}_{word}.*", "/c/a_b/a_b_c_d.mp3", {"speaker": "a_b", "word": "c_d"}),
        ("{speaker:3}{word}.wav", "/c/b01ae.wav", {"speaker": "b01", "word": "ae"}),
        ("c/{speaker}/**/*.wav", "/c/ann/x/y/1.wav", {"speaker": "ann"}),
        ("{Gender}\\{role}\\*.wav", "/c/Female/train/1.wav", {"sex": "f", "role": "enrol"}),
        ("{speaker}.wav", "/c/Zoe\u0308.wav", {"speaker": "Zoë"}),
    ],
)
def test_reading(pattern, path, labels):
    assert Pattern(pattern).labels(path) == labels


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("{speaker}_{word}.wav", "“a” or “a_b”"),
        ("{speaker}{word}_c.wav", "ambiguous"),
        ("{speaker}-{word}.wav", "does not fit"),
        ("{sex}_*.wav", "the sex is “a”"),
        ("{speaker_{word}.wav", "brace"),
        ("{}.wav", "brace"),
    ],
)
def test_refusals(pattern, cause):
    with pytest.raises(WorkbenchError, match=cause):
        Pattern(pattern).labels("/c/a_b_c.wav")


@given(st.text("{}*/:_.a1\\(", max_size=10))
def test_any_pattern_gives_labels_or_a_message(text):
    try:
        assert all(Pattern(text).labels("/a/a_1.a").values())
    except WorkbenchError as error:
        assert "pattern" in str(error)


@pytest.mark.parametrize(
    ("form", "proposal"),
    [
        ("s0{s}/s0{s}_{word}_{take:02}.flac", "{speaker}/{speaker}_{word}_{take}.flac"),
        ("{word}/0000000{s}_NO_{take:02}.wav", "{word}/{speaker}_NO_{take}.wav"),
        ("{w}_{name}_{take}.wav", "{word}_{speaker}_{take}.wav"),
        ("{name}/day{take}/{word}.wav", "{speaker}/{session}/{word}.wav"),
        ("b0{s}/b0{s}{word}.wav", "{speaker}/{speaker}{word}.wav"),
        ("127{s}/127{s}-1412{w}-000{take}.mp3", "{speaker}/{speaker}-{session}-{take}.mp3"),
        ("same.wav", ""),
    ],
)
def test_proposals_fit_their_paths(form, proposal):
    paths = [
        "/corpus/all/" + form.format(s=s, name=name, w=w, word=word, take=take)
        for s, name in enumerate(["ann", "bob", "cem"])
        for w, word in enumerate(["go", "stop"])
        for take in range(4)
    ]
    assert propose_pattern(paths) == proposal
    assert not proposal or len({Pattern(proposal).labels(path)["speaker"] for path in paths}) == 3
