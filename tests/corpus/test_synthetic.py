from collections import Counter

import numpy as np
import pytest

from workbench.corpus.synthetic import synthetic_corpus, synthetic_speech
from workbench.dsp.endpoints import find_word, intensity


def test_every_speaker_says_every_word_in_every_session():
    tokens = [token for token, _ in synthetic_corpus(speakers=4, words=["six", "żółć"], sessions=3, repetitions=2)]
    counts = Counter((token.speaker, token.word, token.session) for token in tokens)
    assert len(counts) == 4 * 2 * 3 and set(counts.values()) == {2}
    assert Counter(token.sex for token in tokens) == {"f": 24, "m": 24}
    assert all(token.speaker.startswith("synthetic") and not token.role for token in tokens)


def test_the_seed_alone_decides_the_sound():
    def first(**options):
        return next(synthetic_corpus(**options))[1]

    assert np.array_equal(first(speakers=2), first(speakers=9))
    assert not np.array_equal(first(), first(seed=1))


@pytest.mark.parametrize("rate", [8000, 16000, 44100])
def test_a_word_lies_between_noisy_pauses_and_never_clips(rate):
    for _, samples in synthetic_corpus(speakers=2, sessions=1, repetitions=1, rate=rate):
        levels = intensity(samples, rate)
        start, stop = find_word(levels)
        assert samples.dtype == np.float32 and np.abs(samples).max() < 0.9
        assert 5 < start < stop < len(levels) - 5
        assert levels.min() > -80


def test_free_speech_has_no_words_and_about_the_length_asked_for():
    spoken = list(synthetic_speech(speakers=2, seconds=5))
    assert not any(token.word for token, _ in spoken)
    assert np.mean([len(samples) / token.rate for token, samples in spoken]) == pytest.approx(5, rel=0.2)
