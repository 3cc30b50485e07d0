"""The trackers' accuracy against references, and their speed beside Praat's, core for core."""

import csv
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import parselmouth
import soundfile

from tests.benchmarks.harness import CORPORA, SHARED, Figure, workbench
from workbench.corpus.synthetic import synthetic_speech
from workbench.dsp.formants import CEILINGS_HZ
from workbench.dsp.frames import STEP_S, resample
from workbench.dsp.harmonics import cepstral_peak_prominence, formant_gain, level_near
from workbench.dsp.measures import AP8, FORMANTS, MEASURES
from workbench.dsp.tracks import measure
from workbench.report.measuring import Measuring, measure_files

TRACKED = ("f0_hz", *FORMANTS)
MEAN_GOALS_HZ, GROSS_GOALS = (np.inf, 16, 40, 55, 120), (0.5, 1, 1, 2, 4)
VOWELS = CORPORA / "vowels"


def rows_of(path, separator=","):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter=separator))


def read(path):
    return soundfile.read(path, dtype="float32")


def vowel_truth():
    """Every other speaker, from the second: the trackers' constants were chosen on the rest."""
    rows = rows_of(VOWELS / "truth.csv")
    held_out = sorted({Path(row["path"]).parent for row in rows})[1::2]
    return [row for row in rows if Path(row["path"]).parent in held_out]


def measured_vowels(truth):
    """The frame nearest each reference time, from the table that `workbench measure` writes."""
    frames = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        measure_files([VOWELS / row["path"] for row in truth], Path(folder, "out.csv"), Measuring(columns=TRACKED))
        for row in rows_of(Path(folder, "out.csv")):
            frames[Path(row["source"])].append([float(row[column] or "nan") for column in TRACKED])
    return np.array([frames[VOWELS / row["path"]][int(float(row["time_s"]) / STEP_S)] for row in truth])


def vowel_errors(found, truth, under_hz=np.inf):
    """For F0 to F4: the mean absolute error, and the percentage of references missed or more than 20% off."""
    true = np.array([[float(row[column[:2]] or "nan") for column in TRACKED] for row in truth])
    known = (true > 0) & (true < under_hz)
    errors = np.where(known, np.abs(found - true), np.nan)
    return np.nanmean(errors, axis=0), 100 * (known & ~(errors <= 0.2 * true)).sum(0) / known.sum(0)


def praat_vowel(row):
    sound, at = parselmouth.Sound(str(VOWELS / row["path"])), float(row["time_s"])
    burg = sound.to_formant_burg()
    return [sound.to_pitch().get_value_at_time(at), *(burg.get_value_at_time(k, at) for k in (1, 2, 3, 4))]


def narrow_vowel(row):
    tracks = measure(resample(*read(VOWELS / row["path"]), 8000), 8000, TRACKED)
    return [track[int(float(row["time_s"]) / STEP_S)] for track in tracks.values()]


def our_pitch(samples, rate, times):
    return measure(samples, rate, ["f0_hz"])["f0_hz"][(times / STEP_S).astype(int)]


def praat_pitch(samples, rate, times):
    pitch = parselmouth.Sound(samples, rate).to_pitch(STEP_S)
    return np.array([pitch.get_value_at_time(at) for at in times])


def laryngograph_errors(track):
    """Percentages: frames with the wrong voicing; of those voiced in both, F0 over 20% off; the others' mean error."""
    found, true = [], []
    for speaker in ("F01", "M01"):
        true.append(np.loadtxt(SHARED / f"samples/pitch/ref_{speaker}_sa1.f0")[:, 0])
        times = 0.022 + STEP_S * np.arange(len(true[-1]))
        found.append(track(*read(SHARED / f"samples/pitch/mic_{speaker}_sa1.wav"), times))
    found, true = np.concatenate(found), np.concatenate(true)
    both = (found > 0) & (true > 0)
    errors = np.abs(found[both] / true[both] - 1)
    return 100 * np.mean((found > 0) != (true > 0)), 100 * np.mean(errors > 0.2), 100 * errors[errors <= 0.2].mean()


def voicesauce_differences():
    """Median absolute differences in H1-H2, H1*-H2* and CPP, given VoiceSauce's own F0 and formants."""
    files, differences = defaultdict(list), []
    for row in rows_of(SHARED / "samples/voicesauce/output-sf0-1ms.txt", "\t"):
        files[row["Filename"]].append(
            [float(row[key]) or np.nan for key in ("t_ms", "sF0", "sF1", "sF2", "H1H2u", "H1H2c", "CPP")]
        )
    for name, rows in files.items():
        milliseconds, f0, f1, f2, *theirs = np.array(rows).T
        sound = resample(*read(SHARED / "samples/voicesauce" / Path(name).with_suffix(".wav")), 16000), 16000
        plain = level_near(*sound, milliseconds / 1000, f0, f0) - level_near(*sound, milliseconds / 1000, f0, 2 * f0)
        boost = sum(formant_gain(f0, hz, f0, 16000) - formant_gain(2 * f0, hz, f0, 16000) for hz in (f1, f2))
        ours = [plain, plain - boost, cepstral_peak_prominence(*sound, milliseconds / 1000, f0)]
        differences.append(np.subtract(ours, theirs))
    return np.nanmedian(np.abs(np.hstack(differences)), axis=1)


def periodic_share_error(rate, f0, snr_db):
    """For a sawtooth's harmonics in white noise."""
    phases = 2 * np.pi * f0 * np.arange(2 * rate) / rate
    tone = sum(np.sin(k * phases) / k for k in range(1, int(0.475 * rate / f0)))
    sound = tone / tone.std() * 10 ** (snr_db / 20) + np.random.default_rng(1).standard_normal(len(tone))
    tracks = measure((0.03 * sound).astype(np.float32), rate, ["periodic_db", "aperiodic_db"])
    periodic, aperiodic = (np.sum(10 ** (track / 10)) for track in tracks.values())
    return abs(periodic / (periodic + aperiodic) - 1 / (1 + 10 ** (-snr_db / 10)))


def accuracy():
    truth = vowel_truth()
    means, gross = vowel_errors(measured_vowels(truth), truth)
    praat_means, praat_gross = vowel_errors(np.array([praat_vowel(row) for row in truth]), truth)
    for k, goal in enumerate(MEAN_GOALS_HZ):
        name, peer = f"F{k} on held-out vowels", f"Praat: {praat_means[k]:.3g} Hz"
        yield Figure(f"{name}, mean error", means[k], "Hz", goal if k else None, peer=peer)
        yield Figure(f"{name}, missing or 20% off", gross[k], "%", GROSS_GOALS[k], peer=f"Praat: {praat_gross[k]:.1f}%")
    means, gross = vowel_errors(np.array([narrow_vowel(row) for row in truth]), truth, under_hz=3800)
    for k in (1, 2, 3, 4):
        yield Figure(f"F{k} at 8 kHz, where under 3.8 kHz, mean error", means[k], "Hz")
        yield Figure(f"F{k} at 8 kHz, where under 3.8 kHz, missing or 20% off", gross[k], "%")
    names = "frames with the wrong voicing", "F0 20% off", "mean error of the other F0"
    for name, ours, praat in zip(names, laryngograph_errors(our_pitch), laryngograph_errors(praat_pitch), strict=True):
        yield Figure(f"Against a laryngograph, {name}", ours, "%", peer=f"Praat: {praat:.2f}%")
    for name, value in zip(("H1-H2", "H1*-H2*", "CPP"), voicesauce_differences(), strict=True):
        yield Figure(f"{name}, median difference from VoiceSauce", value, "dB", 0.5 if name == "H1-H2" else None)
    for snr_db in (10, 0, -10):
        worst = max(periodic_share_error(rate, f0, snr_db) for rate in (8000, 16000) for f0 in (100, 160, 250))
        yield Figure(f"Periodic share of a tone at {snr_db:+} dB, worst error", worst, "", 0.1)


def cost(call, sounds):
    """Processor milliseconds, on all threads together, per second of sound."""
    call(*sounds[0])
    began = time.process_time()
    for sound in sounds:
        call(*sound)
    return 1000 * (time.process_time() - began) / sum(len(samples) / rate for samples, rate in sounds)


def praat(ceilings, harmonicity=False):
    def call(samples, rate):
        sound = parselmouth.Sound(samples, rate)
        sound.to_pitch_ac(STEP_S)
        for ceiling in ceilings:  # where the band ends under the ceiling, it holds fewer formants
            sound.to_formant_burg(STEP_S, round(10 * min(1, rate / 2 / ceiling)) / 2, min(ceiling, rate / 2))
        if harmonicity:
            sound.to_harmonicity_cc(STEP_S)

    return call


def speed():
    for corpus, every in (("vowels", 2), ("sentences", 20), ("books", 20)):
        sounds = [read(CORPORA / corpus / row["path"]) for row in rows_of(CORPORA / corpus / "manifest.csv")[::every]]
        tracked, eight, everything = (
            cost(lambda *sound, columns=columns: measure(*sound, columns), sounds)
            for columns in (TRACKED, AP8, list(MEASURES))
        )
        for name, ours, peer, call, goal in [
            ("F0 and formants", tracked, "Praat's single pass", praat([5000]), 1),
            ("F0 and formants", tracked, "Praat searching the same ceilings", praat(CEILINGS_HZ), 2),
            ("The eight parameters", eight, "Praat's pitch, formants and harmonicity", praat([5000], True), 1),
        ]:
            theirs = cost(call, sounds)
            times = f"{ours:.2f} ms per second against {theirs:.2f}"
            yield Figure(f"{name} on {corpus}, speed over {peer}", theirs / ours, "×", at_least=goal, peer=times)
        yield Figure(f"All {len(MEASURES)} measures on {corpus}", everything, "ms per second")


def command():
    with tempfile.TemporaryDirectory() as folder:
        out, hour = Path(folder, "out.csv"), Path(folder, "hour.wav")
        with soundfile.SoundFile(hour, "w", 48000, 1) as file:
            for _, samples in synthetic_speech(speakers=14, seconds=30, rate=48000):
                file.write(samples[: 3600 * 48000 - file.frames])
        for name, source in [
            ("one vowel", VOWELS / "b01/b01ae.flac"),
            ("sentences", CORPORA / "sentences"),
            ("an hour at 48 kHz", hour),
        ]:
            finished = workbench("measure", source, "--out", out)
            yield Figure(f"`workbench measure`, every measure of {name}", finished.seconds)
            yield Figure(f"`workbench measure`, every measure of {name}, peak memory", finished.peak_mb, "MB")


def figures() -> Iterator[Figure]:
    yield from accuracy()
    yield from speed()
    yield from command()
