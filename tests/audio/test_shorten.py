"""The sample files use few of shorten's commands, so streams written here try the rest, against FFmpeg."""

import io

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.audio import shorten
from workbench.audio.files import read_sound
from workbench.core.errors import WorkbenchError


def unsigned(value, bits):
    return "0" * (value >> bits) + "1" + format(value, "064b")[64 - bits :]


def signed(value, bits):
    return unsigned(2 * value if value >= 0 else -2 * value - 1, bits + 1)


def long(value):
    return unsigned(value.bit_length(), 2) + unsigned(value, value.bit_length())


def packed(version, bits):
    bits += unsigned(shorten.QUIT, 2)
    bits += "0" * (-len(bits) % 32)
    return b"ajkg" + bytes([version]) + int(bits, 2).to_bytes(len(bits) // 8)


def random_stream(seed, version, channels, mean_count):
    random, size = np.random.default_rng(seed), 8
    bits = "".join(map(long, (shorten.PCM_LITTLE, channels, size, 4, mean_count, 0)))
    for _ in range(8):
        bits += unsigned(shorten.BIT_SHIFT, 2) + unsigned(int(random.integers(2)), 2)
        # A block about the mean follows each other kind, or the differences would run out of range.
        for command in [*random.choice([0, 1, 2, 3, shorten.LPC, shorten.ZERO], channels).tolist(), *[0] * channels]:
            bits += unsigned(command, 2)
            if command != shorten.ZERO:
                bits += unsigned(2, 3)
                if command == shorten.LPC:
                    bits += unsigned(4, 2) + "".join(signed(int(weight), 5) for weight in random.integers(-8, 9, 4))
                bits += "".join(signed(int(residual), 2) for residual in random.integers(-9, 7, size))
    return packed(version, bits), 16 * size


def sphere(stream, channels, length):
    fields = f"sample_rate -i 8000\nchannel_count -i {channels}\nsample_count -i {length}\nsample_n_bytes -i 2\n"
    coding = "sample_byte_format -s2 01\nsample_coding -s26 pcm,embedded-shorten-v2.00\n"
    return f"NIST_1A\n   1024\n{fields}{coding}end_head\n".encode().ljust(1024) + stream


@given(st.integers(0, 2**32), st.sampled_from([1, 2]), st.sampled_from([1, 2]), st.sampled_from([0, 4]))
def test_every_command_decodes_as_in_ffmpeg(seed, version, channels, mean_count):
    stream, length = random_stream(seed, version, channels, mean_count)
    with av.open(io.BytesIO(sphere(stream, channels, length)), format="nistsphere") as container:
        expected = np.hstack([frame.to_ndarray() for frame in container.decode(audio=0)]).T
    np.testing.assert_array_equal(shorten.unshorten(stream, channels, 8000, length), expected)


def test_a_shift_of_ulaw_skips_the_levels_that_it_cannot_reach():
    values = [0, 1, 7, 8, 9, -1, -2, -10]
    bits = "".join(map(long, (shorten.ULAW, 1, len(values), 0, 0, 0))) + unsigned(shorten.BIT_SHIFT, 2) + unsigned(1, 2)
    bits += unsigned(0, 2) + unsigned(2, 3) + "".join(signed(value, 2) for value in values)
    assert shorten.unshorten(packed(2, bits), 1, 8000, 0)[:, 0].tolist() == [255, 253, 241, 239, 238, 127, 125, 110]


@given(st.integers(0, 2**32))
def test_a_damaged_stream_gives_samples_or_a_message(seed):
    stream, length = random_stream(seed, 2, 2, 4)
    random, data = np.random.default_rng(seed), np.frombuffer(stream, np.uint8).copy()
    data[random.integers(5, len(data) // random.integers(1, 12), 3)] = random.integers(0, 256, 3)
    try:
        assert shorten.unshorten(data.tobytes(), 2, 8000, length).shape[1] == 2
    except WorkbenchError as error:
        assert "shorten" in str(error) or "damaged" in str(error)


def test_length_and_checksum_of_the_header_are_checked(shared, tmp_path):
    whole, path = (shared / "samples/sphere/123_1ulaw_shn.sph").read_bytes(), tmp_path / "a.sph"
    for old, new, warning in [(b"37120", b"00100", "all of it was read"), (b"50795", b"50796", "checksum")]:
        path.write_bytes(whole.replace(old, new, 1))
        sound = read_sound(path)
        assert len(sound.samples) == 37120
        assert warning in sound.warning
    path.write_bytes(whole[:9000])
    with pytest.raises(WorkbenchError, match="cut short"):
        read_sound(path)
