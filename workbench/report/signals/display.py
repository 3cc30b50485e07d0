"""What the user has chosen to see of a sound."""

from typing import Annotated

from msgspec import Meta, Struct

from workbench.dsp.measures import ENERGIES, FORMANTS, MEASURES, TrackSettings
from workbench.dsp.spectrogram import SpectrogramSettings

VOICE_QUALITY = (
    *("h1_h2_db", "h1_h2_corrected_db", "slope_db_per_khz", "cpp_db", "hnr_db"),
    *("jitter_percent", "shimmer_percent", "creak", "a1_p0_db"),
)
PARTS = {
    "spectrogram": "Spectrogram",
    "pitch": "Pitch",
    "formants": "Formants",
    "intensity": "Intensity",
    "mfcc": "MFCC heat map",
    "map": "Periodic and aperiodic map",
    "energies": "Periodic and aperiodic energy",
    "tiers": "TextGrid tiers",
}
_COLUMNS = {"pitch": ("f0_hz",), "formants": (*FORMANTS, "intensity_db"), "intensity": ("intensity_db",)}
_COLUMNS |= {"energies": ENERGIES} | {name: (name,) for name in VOICE_QUALITY}


class SpectrumSettings(Struct, frozen=True, kw_only=True):
    window_ms: Annotated[float, Meta(ge=2, le=1000)] = 25.6
    order: Annotated[int, Meta(ge=0, le=100)] = 0  # of the LPC model; 0 fits it to the band


class Display(Struct, frozen=True, kw_only=True):
    shown: frozenset[str] = frozenset({"spectrogram", "pitch", "formants", "intensity", "mfcc", "tiers", "slice"})
    curves: frozenset[Annotated[int, Meta(ge=1)]] = frozenset()  # the MFCCs that are drawn as lines
    colour: bool = False
    spectrogram: SpectrogramSettings = SpectrogramSettings()
    spectrum: SpectrumSettings = SpectrumSettings()
    tracks: TrackSettings = TrackSettings()

    @property
    def columns(self) -> list[str]:
        """The measures that the shown PARTS and VOICE_QUALITY tracks need."""
        needed = {column for part in self.shown for column in _COLUMNS.get(part, ())}
        return [column for column in MEASURES if column in needed]
