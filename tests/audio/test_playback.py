import numpy as np
import pytest
import soxr

from tests.virtual_audio import RATE, as_16_bit, trimmed, wait_for
from workbench.audio.playback import Player

pytestmark = pytest.mark.microphone


def noise(seconds, rate=RATE):
    return as_16_bit(np.random.default_rng(0).uniform(-0.4, 0.4, round(seconds * rate)))


def play_through(player, samples, rate):
    positions = []
    player.play(samples, rate)
    wait_for(lambda: positions.append(player.position_s) or positions[-1] is None)
    return positions[:-1]


def test_the_loudspeaker_plays_the_very_samples(sound_server):
    player, samples = Player(), noise(1)
    with sound_server.listening() as heard:
        positions = play_through(player, samples, RATE)
    np.testing.assert_array_equal(heard.samples, trimmed(samples))
    assert player.error == ""
    assert min(positions) >= 0
    assert 0 < max(positions) <= 1


@pytest.mark.parametrize("rate", [8000, 44_100, 96_000])
def test_any_rate_is_played(sound_server, rate):
    samples = noise(0.3, rate)
    with sound_server.listening() as heard:
        play_through(Player(), samples, rate)
    np.testing.assert_allclose(heard.samples, trimmed(as_16_bit(soxr.resample(samples, rate, RATE))), atol=1e-4)


def test_stopping_silences_the_loudspeaker(sound_server):
    player = Player()
    with sound_server.listening() as heard:
        player.play(noise(60), RATE)
        wait_for(lambda: player.position_s > 0.2)
        player.stop()
        assert player.position_s is None
        wait_for(lambda: sound_server.control("list", "short", "sink-inputs") == "")
    assert 0 < len(heard.samples) < 30 * RATE
    assert player.error == ""


@pytest.mark.parametrize("fault", ["kill", "freeze"])
def test_a_failing_server_ends_the_sound_with_a_message(sound_server, fault):
    messages = []
    player = Player(messages.append)
    player.play(noise(60), RATE)
    wait_for(lambda: player.position_s > 0)
    getattr(sound_server, fault)()
    wait_for(lambda: player.position_s is None)
    assert messages == [player.error]
    assert "sound server" in player.error


def test_no_loudspeaker(sound_server):
    sound_server.kill()
    play_through(player := Player(), noise(1), RATE)
    assert "No loudspeaker" in player.error


def test_no_portaudio(no_portaudio):
    play_through(player := Player(), noise(1), RATE)
    assert "apt-get install libportaudio2" in player.error
