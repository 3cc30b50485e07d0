"""The names of the acoustic measures, and their settings. Importing this does not load the trackers."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct

from workbench.core.errors import WorkbenchError


class Measure(NamedTuple):
    label: str
    unit: str
    meaning: str


MEASURES = {
    "f0_hz": Measure("F0", "Hz", "The rate at which the vocal folds vibrate."),
    **{f"f{k}_hz": Measure(f"F{k}", "Hz", f"Resonance {k} of the vocal tract.") for k in (1, 2, 3, 4)},
    "periodic_db": Measure("Periodic", "dB", "The energy that repeats with F0, relative to the speech level."),
    "aperiodic_db": Measure("Aperiodic", "dB", "The energy that does not repeat, relative to the speech level."),
    "slope_db_per_khz": Measure("Slope", "dB/kHz", "The tilt of the spectrum from 100 to 3,400 Hz."),
    "h1_h2_db": Measure("H1-H2", "dB", "The first harmonic over the second: high in breathy voice, low in creak."),
    **{f"b{k}_hz": Measure(f"B{k}", "Hz", f"The bandwidth of F{k}.") for k in (1, 2, 3, 4)},
    "intensity_db": Measure("Intensity", "dB", "The level, relative to full scale."),
    "h1_h2_corrected_db": Measure("H1*-H2*", "dB", "H1-H2 without the boost that F1 and F2 give."),
    "cpp_db": Measure("CPP", "dB", "Cepstral peak prominence: how clearly the harmonics stand out."),
    "hnr_db": Measure("HNR", "dB", "The harmonics-to-noise ratio."),
    "jitter_percent": Measure("Jitter", "%", "How much neighbouring glottal cycles differ in length."),
    "shimmer_percent": Measure("Shimmer", "%", "How much neighbouring glottal cycles differ in amplitude."),
    "creak": Measure("Creak", "", "1 in creaky voice and 0 in other speech, so its mean is the creaky share."),
    "a1_p0_db": Measure("A1-P0", "dB", "F1's harmonic over the nasal peak: lower is more nasal, within one speaker."),
}
FORMANTS = ("f1_hz", "f2_hz", "f3_hz", "f4_hz")
ENERGIES = ("periodic_db", "aperiodic_db")
BANDWIDTHS = ("b1_hz", "b2_hz", "b3_hz", "b4_hz")
AP8 = (*FORMANTS, "periodic_db", "aperiodic_db", "slope_db_per_khz", "h1_h2_db")

LOWEST_RATE = 8000
PITCH_LIMITS_HZ = (30, 2000)
CEILING_LIMITS_HZ = (3000, 9000)


def check_columns(columns: Iterable[str]) -> None:
    for column in columns:
        if column not in MEASURES:
            raise WorkbenchError(f"There is no measure called {column!r}. Choose from {', '.join(MEASURES)}.")


class TrackSettings(Struct, frozen=True, kw_only=True):
    """The defaults suit men, women and children alike."""

    pitch_floor_hz: float = 50.0
    pitch_ceiling_hz: float = 700.0
    formant_ceiling_hz: float | None = None  # five formants lie under it; None finds it from the sound

    def __post_init__(self) -> None:
        low, high = PITCH_LIMITS_HZ
        if not low <= self.pitch_floor_hz < self.pitch_ceiling_hz <= high:
            raise WorkbenchError(f"The pitch floor must be under the pitch ceiling, and both from {low} to {high} Hz.")
        low, high = CEILING_LIMITS_HZ
        if self.formant_ceiling_hz is not None and not low <= self.formant_ceiling_hz <= high:
            raise WorkbenchError(f"The formant ceiling must be from {low} to {high} Hz.")


DEFAULTS = TrackSettings()
