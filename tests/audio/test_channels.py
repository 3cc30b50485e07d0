import numpy as np
import pytest

from workbench.audio.channels import parse_channel
from workbench.audio.decoded import Decoded
from workbench.audio.files import first_voice, read_sound, voices_of
from workbench.core.errors import WorkbenchError

RATE = 16000


@pytest.fixture(scope="module")
def talkers(shared):
    return [read_sound(shared / f"corpora/words/{name}/{name}_backward_01.flac").samples for name in ("s01", "s02")]


def voices(*channels, channel=None):
    return voices_of(Decoded(np.stack(channels, axis=1).astype(np.float32), RATE), channel)


def hiss(level, length=RATE):
    return level * np.random.default_rng(0).standard_normal(length)


FAULTS = {
    "dead": lambda speech: 0 * speech,
    "stuck": lambda speech: 0 * speech + 0.5,
    "hiss": lambda speech: hiss(0.003),
    "loud hum": lambda speech: 0.5 * np.sin(2 * np.pi * 50 * np.arange(RATE) / RATE),
    "crosstalk": lambda speech: speech / 30 + hiss(0.0003),
    "not numbers": lambda speech: speech * np.nan,
}


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("order", [1, -1])
def test_a_faulty_channel_leaves_the_good_one_as_it_is(talkers, fault, order):
    (sound,) = voices(*[talkers[0], FAULTS[fault](talkers[0])][::order])
    np.testing.assert_array_equal(sound.samples, talkers[0])


def test_an_inverted_or_distant_microphone_is_not_added(talkers):
    speech = talkers[0]
    room = np.convolve(speech, hiss(0.03, 3000) * np.exp(-np.arange(3000) / 600))[:RATE]
    for other in (-speech, 1.5 * np.roll(speech, 20), room * speech.std() / room.std()):
        (sound,) = voices(speech, other)
        np.testing.assert_array_equal(sound.samples, speech)


def test_a_loud_laryngograph_does_not_displace_the_microphone(talkers):
    smooth = np.convolve(talkers[0], np.hanning(200))[:RATE]
    (sound,) = voices(talkers[0], 8 * smooth * talkers[0].std() / smooth.std())
    np.testing.assert_array_equal(sound.samples, talkers[0])


@pytest.mark.parametrize(("gain", "echo"), [(1, 0), (0.1, 0), (1, 0.05)])
def test_the_sides_of_a_call_stay_apart(talkers, gain, echo):
    one, other = np.r_[talkers[0], hiss(1e-4)], gain * np.r_[hiss(1e-4), talkers[1]]
    sides = voices(one + echo * other, other + echo * one)
    assert [side.side for side in sides] == [1, 2]
    np.testing.assert_allclose(sides[1].samples, other + echo * one, atol=1e-7)
    assert "only channel 1" in first_voice(sides).warning


def test_two_who_speak_at_once_are_not_mixed_nor_dropped_in_silence(talkers):
    sound = first_voice(voices(talkers[0], talkers[1] * talkers[0].std() / talkers[1].std()))
    np.testing.assert_array_equal(sound.samples, talkers[0])
    assert "channel 1" in sound.warning


def test_choosing_and_mixing():
    assert voices([1, 2], [3, 6], channel=parse_channel("B"))[0].samples.tolist() == [3, 6]
    assert voices([1, 2], [3, 6], channel=parse_channel(" Mix"))[0].samples.tolist() == [2, 4]
    with pytest.raises(WorkbenchError, match="no channel 3"):
        voices([1, 2], [3, 6], channel=parse_channel("3"))
    with pytest.raises(WorkbenchError, match="from 1"):
        parse_channel("0")
