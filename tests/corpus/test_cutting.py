import numpy as np
import pytest

from workbench.audio.files import read_sound
from workbench.core.errors import WorkbenchError
from workbench.corpus.cutting import cuts_at_silences, cuts_by_tier
from workbench.corpus.tokens import Interval, Tier

RATE = 16000


@pytest.mark.parametrize(("speaker", "noise"), [("s01", 0), ("s02", 0.001), ("s03", 0.003)])
def test_a_list_of_words_is_cut_into_its_words(shared, speaker, noise):
    words = [read_sound(path).samples for path in sorted((shared / "corpora/words" / speaker).glob("*_01.flac"))]
    samples = np.concatenate([np.pad(word, (0, RATE // 2)) for word in words])
    samples += noise * np.random.default_rng(0).standard_normal(len(samples), np.float32)
    samples[round(1.25 * RATE)] = 1  # a click
    cuts = cuts_at_silences(samples, RATE)
    assert len(cuts) == len(words) == 20
    for number, (cut, word) in enumerate(zip(cuts, words, strict=True)):
        kept = word[max(0, round((cut.start - 1.5 * number) * RATE)) : round((cut.end - 1.5 * number) * RATE)]
        assert np.square(kept).sum() > 0.99 * np.square(word).sum()


@pytest.mark.parametrize("level", [0, 0.1])
def test_a_recording_without_speech_is_refused(level):
    with pytest.raises(WorkbenchError, match=r"silent|no speech"):
        cuts_at_silences(level * np.random.default_rng(0).standard_normal(5 * RATE, np.float32), RATE)


def test_choosing_a_tier():
    spoken = Interval(2, 3, "go")
    tier = Tier("Word ", (Interval(0, 1, " "), Interval(1, 2, "<p:>"), spoken))
    tiers = [Tier("twin", ()), tier, Tier("twin", (), points=True)]
    assert cuts_by_tier(tiers, "word") == cuts_by_tier(tiers, "2") == [spoken]
    for wanted, cause in [
        ("twin", "give its number"),
        ("phone", "no tier “phone”"),
        ("3", "points"),
        ("1", "has a text"),
    ]:
        with pytest.raises(WorkbenchError, match=cause):
            cuts_by_tier(tiers, wanted)
