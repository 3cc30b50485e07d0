import io
import os
import struct

import av
import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from workbench.audio import joins
from workbench.audio.decoding import decode
from workbench.audio.files import read_sound, write_wav
from workbench.core.errors import WorkbenchError

RATE = 16000
SOUND = (np.rint(9000 * np.sin(np.arange(3 * RATE) ** 1.3 / 300)) / 32768).astype(np.float32)


def encoded(container="WAV", subtype=None, samples=SOUND, **options):
    file = io.BytesIO()
    soundfile.write(file, samples, RATE, subtype, format=container, **options)
    return file.getvalue()


def through_ffmpeg(container, codec, **options):
    file = io.BytesIO()
    with av.open(file, "w", container, options=options) as output:
        stream = output.add_stream(codec, rate=RATE, layout="mono")
        output.metadata["title"] = stream.metadata["title"] = "deja vu"
        frame = av.AudioFrame.from_ndarray(SOUND[None], format="flt", layout="mono")
        frame.sample_rate, frame.pts = RATE, 0
        output.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sounds")

    def read(data, name="sound.wav"):
        (folder / name).write_bytes(data)
        return read_sound(folder / name)

    return read


def test_every_sphere_sample_equals_its_reference(shared):
    folder = shared / "samples" / "sphere"
    paths = list(folder.glob("*.sph"))
    assert len(paths) >= 14
    for path in paths:
        (reference,) = (wav for wav in folder.glob("*.wav") if path.stem.startswith(wav.stem))
        expected, rate = soundfile.read(reference, dtype="float32", always_2d=True)
        sound = decode(str(path))
        assert (sound.rate, sound.warning) == (rate, "")
        np.testing.assert_array_equal(sound.frames, expected, path.name)
        np.testing.assert_array_equal(read_sound(path).samples, expected[:, 0], path.name)


def test_every_wav_sample_loads(shared):
    paths = list((shared / "samples").glob("*/*.wav"))
    assert len(paths) >= 14
    for path in paths:
        sound = decode(str(path))
        assert sound.warning == ""
        np.testing.assert_array_equal(sound.frames, soundfile.read(path, dtype="float32", always_2d=True)[0])


LOSSLESS = [
    *(("WAV", subtype) for subtype in ("PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE")),
    *((container, "PCM_24") for container in ("WAVEX", "RF64", "W64", "FLAC", "AIFF", "AU", "CAF", "NIST")),
    ("AIFF", "FLOAT"),
]


@pytest.mark.parametrize("name", ["a.WAV", "a.mp3", "a.raw", "a", "é %d#.m4a"])
@pytest.mark.parametrize(("container", "subtype"), LOSSLESS)
def test_lossless_formats_whatever_their_name(read, container, subtype, name):
    sound = read(encoded(container, subtype), name)
    assert (sound.rate, sound.warning) == (RATE, "")
    np.testing.assert_array_equal(sound.samples, SOUND)


LOSSY = {
    "ulaw": lambda: encoded("WAV", "ULAW"),
    "8-bit": lambda: encoded("WAV", "PCM_U8"),
    "adpcm": lambda: encoded("WAV", "IMA_ADPCM"),
    "vorbis": lambda: encoded("OGG", "VORBIS"),
    "opus": lambda: encoded("OGG", "OPUS"),
    "mp3": lambda: encoded("MP3"),
    "mp3 without a length": lambda: through_ffmpeg("mp3", "libmp3lame", write_xing="0"),
    "m4a": lambda: through_ffmpeg("ipod", "aac"),
    "webm": lambda: through_ffmpeg("webm", "libopus"),
    "webm from a browser": lambda: through_ffmpeg("webm", "libopus", live="1"),
}


@pytest.mark.parametrize("kind", LOSSY)
def test_lossy_formats_keep_their_length_and_level(read, kind):
    sound = read(LOSSY[kind]())
    assert sound.warning == ""
    assert 2.99 <= len(sound.samples) / sound.rate < 3.15
    assert sound.samples.std() == pytest.approx(SOUND.std(), rel=0.15)


@pytest.mark.parametrize("kind", ["mp3 without a length", "m4a", "webm"])
def test_tags_in_an_old_encoding_do_not_matter(read, kind):
    clean = LOSSY[kind]()
    tagged = clean.replace(b"deja vu", "déjà vu".encode("latin-1"))
    assert tagged != clean
    np.testing.assert_equal(read(tagged).samples, read(clean).samples)


def with_length(data, length):
    at = data.index(b"data") + 4
    return (
        data[:4]
        + struct.pack("<I", min(length + at - 4, 2**32 - 1))
        + data[8:at]
        + struct.pack("<I", length)
        + data[at + 4 :]
    )


TAILS = [b"", b"LIST\4\0\0\0INFO", b"LIST\4\0\0\0INFOid3 \2\0\0\0ab"]


@given(st.integers(0, 2 * len(SOUND) - 2) | st.integers(2 * len(SOUND) + 40, 2**32 - 1), st.sampled_from(TAILS))
def test_a_wav_loads_whole_whatever_length_its_header_gives(read, length, tail):
    np.testing.assert_array_equal(read(with_length(encoded(), length) + tail).samples, SOUND)


@pytest.mark.parametrize(
    ("length", "warning"), [(0, ""), (2**32 - 1, ""), (2**31 - 1, ""), (32000, "gives 1 s"), (128000, "3 s of the 4 s")]
)
def test_a_wrong_length_is_mentioned_but_an_unset_one_is_not(read, length, warning):
    said = read(with_length(encoded(), length)).warning
    assert warning in said if warning else not said


@pytest.mark.parametrize(
    "tail", [*TAILS, b"TAG" + bytes(125), b"ID3\3\0\0\0\0\0\0", b"odd \1\0\0\0x\0LIST\xff\0\0\0cut"]
)
def test_metadata_after_the_samples_is_no_sound(read, tail):
    sound = read(encoded() + tail)
    assert (len(sound.samples), sound.warning) == (len(SOUND), "")


@pytest.mark.parametrize(("container", "mark", "offset", "width"), [("RF64", b"ds64", 8, 24), ("AIFF", b"SSND", 4, 4)])
def test_unfinished_recordings_in_other_containers(read, container, mark, offset, width):
    data = bytearray(encoded(container))
    at = data.index(mark) + offset
    data[at : at + width] = bytes(width)
    np.testing.assert_array_equal(read(data).samples, SOUND)


def test_flac_without_a_length(read):
    data = bytearray(encoded("FLAC"))
    data[22:26] = bytes(4)
    np.testing.assert_array_equal(read(data).samples, SOUND)


WHOLE = {kind: lambda kind=kind: encoded(kind) for kind in ("WAV", "RF64", "AIFF", "FLAC", "NIST", "AU", "CAF", "W64")}
WHOLE |= {kind: LOSSY[kind] for kind in ("vorbis", "opus", "mp3", "m4a", "webm")}


@pytest.mark.parametrize("kind", WHOLE)
def test_a_truncated_file_is_never_short_in_silence(read, kind):
    data = WHOLE[kind]()
    for share in (0.002, 0.3, 0.61, 0.9):
        try:
            assert "cut short" in read(data[: round(share * len(data))]).warning
        except WorkbenchError as error:
            assert str(error)


@pytest.mark.parametrize("same", [False, True])
@pytest.mark.parametrize("kind", WHOLE)
def test_files_joined_end_to_end_are_never_short_in_silence(read, kind, same, capfd):
    first = WHOLE[kind]()
    try:
        sound = read(first + (first if same else WHOLE[kind]()))  # each Ogg stream gets a serial number of its own
    except WorkbenchError as error:
        assert str(error)
    else:
        assert sound.warning or len(sound.samples) / sound.rate > 5.9
    assert "Traceback" not in capfd.readouterr().err


def test_a_join_is_found_wherever_it_falls_among_the_blocks(monkeypatch):
    monkeypatch.setattr(joins, "_BLOCK", 32)
    for beginning, data in ((joins.FLAC, encoded("FLAC")), (joins.MP4, LOSSY["m4a"]()), (joins.OGG, LOSSY["opus"]())):
        assert not joins.begins_again(io.BytesIO(data), beginning)
        assert all(joins.begins_again(io.BytesIO(data[:size] + data[:20]), beginning) for size in range(100, 140))


@pytest.mark.parametrize("kind", WHOLE)
def test_damage_gives_a_sound_or_a_message(read, kind):
    random, whole = np.random.default_rng(1), WHOLE[kind]()
    for _ in range(15):
        data = np.frombuffer(whole, np.uint8).copy()
        data[random.integers(0, 200, 2)] = random.integers(0, 256, 2)
        try:
            assert len(read(data.tobytes()).samples)
        except WorkbenchError as error:
            assert str(error)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"path,speaker\n", "not a sound"),
        (encoded(samples=SOUND[:0]), "no samples"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (b"NIST_1A\n   1024\nsample_rate -i 8000\nsample_count -i 999999999\nend_head\n".ljust(2000), "limit is 4"),
        (b"NIST_1A\n   1024\nsample_count -i 9\nend_head\n".ljust(2000), "sample_rate"),
    ],
    ids=range(6),
)
def test_refusals_name_their_cause(read, data, cause):
    with pytest.raises(WorkbenchError, match=cause):
        read(data)


def test_a_playlist_does_not_lead_to_another_file(read):
    read(encoded(), "other.wav")
    with pytest.raises(WorkbenchError, match="not a sound"):
        read(b"ffconcat version 1.0\nfile other.wav\n")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="no named pipes")
def test_a_pipe_is_refused_without_waiting(tmp_path):
    os.mkfifo(tmp_path / "a.wav")
    with pytest.raises(WorkbenchError, match="not a file"):
        read_sound(tmp_path / "a.wav")


@pytest.mark.parametrize(
    ("samples", "subtype"),
    [(SOUND, "PCM_16"), (SOUND / 256, "PCM_24"), (SOUND / 3, "FLOAT"), (np.float32([1, -1, 2.5]), "FLOAT")],
)
def test_writing_is_lossless_and_as_small_as_can_be(tmp_path, samples, subtype):
    write_wav(tmp_path / "a.tmp", samples, 12500)
    assert soundfile.info(tmp_path / "a.tmp").subtype == subtype
    np.testing.assert_array_equal(read_sound(tmp_path / "a.tmp").samples, samples)
