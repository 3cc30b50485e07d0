from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from workbench.corpus import entries
from workbench.corpus.labels import clean
from workbench.corpus.sources import find_sources

WAV_HEAD = b"RIFF\0\0\0\0WAVE"


def make(folder, *names, data=WAV_HEAD):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def names(found, folder):
    return [Path(entry.path).relative_to(folder).as_posix() for entry in found.entries]


def test_a_folder_comes_in_natural_order_without_its_clutter(tmp_path):
    sounds = ["s2/go.wav", "s2/go_9.WAV", "s2/go_10.wav", "s2/unnamed", "s10/go.001"]
    make(tmp_path, *sounds, "s2/._go.wav", ".git/a.wav", "__MACOSX/a.wav", "s2/go.wav.bak", "s2/go.wav~")
    make(tmp_path, "Thumbs.db", "train.csv", "s2/go.TextGrid", data=b"other")
    (tmp_path / "s2/z").symlink_to(tmp_path)
    found = find_sources([tmp_path, tmp_path / "s10"])
    assert (names(found, tmp_path), found.skipped) == (sounds, [])
    assert [entry.textgrid for entry in found.entries[:2]] == [str(tmp_path / "s2/go.TextGrid"), ""]


def test_files_from_a_shell_come_in_natural_order(tmp_path):
    make(tmp_path, "10.wav", "9.wav")
    assert names(find_sources([tmp_path / "10.wav", tmp_path / "9.wav"]), tmp_path) == ["9.wav", "10.wav"]


def test_nothing_there_is_said(tmp_path):
    causes = [remark.cause for remark in find_sources([tmp_path, tmp_path / "a.csv"]).skipped]
    assert causes == ["it holds no sound files", "there is no such file"]


def test_too_many_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(entries, "MAX_TOKENS", 2)
    make(tmp_path, "1.wav", "2.wav", "3.wav")
    found = find_sources([tmp_path])
    assert found.entries == []
    assert "the limit" in found.skipped[0].cause


def test_the_manifest_outranks_the_pattern_and_that_the_given_labels(tmp_path):
    make(tmp_path, "ann_go.wav")
    (tmp_path / "manifest.csv").write_text("path,speaker\nann_go.wav,Anna\n")
    assert find_sources([tmp_path]).entries[0].labels == {"speaker": "Anna"}
    found = find_sources([tmp_path / "manifest.csv"], pattern="{speaker}_{word}", labels={"word": "x", "Gender": "F"})
    assert found.entries[0].labels == {"speaker": "Anna", "word": "go", "sex": "f"}


def test_the_layouts_of_nist(tmp_path):
    make(tmp_path, "ti20/train/f1/00f1set0.wav", "TI20/TEST/M8/RBM8S8T1.WAV", "timit/test/dr1/faks0/sa1.wav")
    make(tmp_path, "x.sph", data=b"NIST_1A\n   1024\nspeaker_id -s2 dd\nend_head\n")
    labels = {Path(entry.path).name: entry.labels for entry in find_sources([tmp_path]).entries}
    assert labels == {
        "00f1set0.wav": {"speaker": "f1", "sex": "f", "word": "zero", "session": "1", "take": "0"},
        "RBM8S8T1.WAV": {"speaker": "m8", "sex": "m", "word": "rubout", "session": "9", "take": "1"},
        "sa1.wav": {"speaker": "faks0", "sex": "f", "set": "test", "dialect": "dr1", "sentence": "sa1"},
        "x.sph": {"speaker": "dd"},
    }


def kaldi(folder, **files):
    for name, text in files.items():
        make(folder, f"data/train/{name.replace('wav_', 'wav.')}", data=text.encode())
    return find_sources([folder / "data/train"])


def test_a_kaldi_folder_whose_commands_never_run(tmp_path):
    make(tmp_path, "audio/my call.wav")
    found = kaldi(
        tmp_path,
        wav_scp=f"r1 audio/my call.wav\r\n\r\nr2 touch {tmp_path}/ran |\n",
        segments="a r1 5 -1\nb r1 0.5 2\nc r2 0 1\nd r1 3 4\n",
        utt2spk="a 007\nb\tNA\nc NA\n",
        spk2gender="007 f\n",
        reco2file_and_channel="r1 call B\n",
        text="a yes\nb no\n",
    )
    assert [(entry.start_s, entry.end_s, entry.channel, entry.labels) for entry in found.entries] == [
        (0.5, 2, 2, {"speaker": "NA", "word": "no", "utterance": "b"}),
        (5, None, 2, {"speaker": "007", "sex": "f", "word": "yes", "utterance": "a"}),
    ]
    assert [remark.cause[:24] for remark in found.skipped] == ["c: wav.scp gives a comma", "d: utt2spk names no spea"]
    assert not (tmp_path / "ran").exists()


words = st.text(st.characters(categories=["L", "N", "P"]), min_size=1)


@given(words, words)
def test_kaldi_names_in_any_script(tmp_path_factory, utterance, speaker):
    folder = tmp_path_factory.getbasetemp() / "kaldi"
    make(folder, "a.wav")
    (entry,) = kaldi(folder, wav_scp=f"{utterance} {folder}/a.wav\n", utt2spk=f"{utterance} {speaker}\n").entries
    assert entry.labels == {"speaker": clean(speaker), "utterance": clean(utterance)}
