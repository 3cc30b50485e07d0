"""The feature set of Espy-Wilson et al. 2006, and any other choice of the acoustic measures.

A model needs a value in every cell. A constant would draw a component onto itself, so gaps are filled from the sound.
"""

from typing import Annotated, ClassVar

import numpy as np
from msgspec import Meta

from workbench.core.arrays import Floats, Ints
from workbench.core.errors import WorkbenchError
from workbench.dsp.frames import STEP_S, cut_frames, frame_starts, pre_emphasise, resample
from workbench.dsp.harmonics import level_near
from workbench.dsp.lpc import lpc
from workbench.dsp.measures import AP8, DEFAULTS, FORMANTS, LOWEST_RATE, MEASURES, TrackSettings, check_columns
from workbench.dsp.poles import upper_poles
from workbench.dsp.tracks import ENERGY_FLOOR_DB, measure
from workbench.study.features import FeatureSet, Rate

_NEUTRAL_FORMANTS_HZ = (500, 1500, 2500, 3600)
_NEUTRAL_F0_HZ = 150
_PERIODIC_RANGE_DB = 20  # under the aperiodic energy, at most


def _bridged(track: Floats, otherwise: float = 0) -> Floats:
    """Straight lines across the gaps."""
    known = np.flatnonzero(~np.isnan(track))
    return np.interp(np.arange(len(track)), known, track[known]) if len(known) else np.full(len(track), otherwise)


def _four_resonances(samples: Floats, rate: int, times: Floats) -> Floats:
    """The lowest four poles of the band under 4 kHz, (len(times), 4), from the simplest model that has four."""
    narrow, window = pre_emphasise(resample(samples, rate, LOWEST_RATE), 0.96), np.hanning(256).astype(np.float32)
    frames = cut_frames(narrow, frame_starts(times, LOWEST_RATE, len(window)), window, len(window))
    found, short = np.empty((len(times), 4)), np.arange(len(times))
    for order in (8, 10, 12):
        real, imag = upper_poles(lpc(frames[short], order)[0])
        found[short] = np.arctan2(imag, real)[:, :4] * LOWEST_RATE / (2 * np.pi)
        short = short[np.isnan(found[short, 3])]
    return np.where(np.isnan(found), _NEUTRAL_FORMANTS_HZ, found)


class Acoustic(FeatureSet, frozen=True, kw_only=True, tag="acoustic"):
    """Acoustic parameters"""

    same_units: ClassVar[bool] = False
    part_title: ClassVar[str] = "Parameter"

    rate: Rate = LOWEST_RATE
    columns: Annotated[
        tuple[str, ...],
        Meta(min_length=1, title="Columns", description="The measures to model.", examples=list(MEASURES)),
    ] = AP8
    pitch_floor_hz: Annotated[
        float, Meta(ge=30, le=2000, title="Pitch floor (Hz)", description="The lowest F0 to look for.")
    ] = DEFAULTS.pitch_floor_hz
    pitch_ceiling_hz: Annotated[
        float, Meta(ge=30, le=2000, title="Pitch ceiling (Hz)", description="The highest F0 to look for.")
    ] = DEFAULTS.pitch_ceiling_hz
    formant_ceiling_hz: Annotated[
        float,
        Meta(ge=0, le=9000, title="Formant ceiling (Hz)", description="Five formants lie under it; 0 is automatic."),
    ] = 0.0

    def __post_init__(self) -> None:
        if len(set(self.columns)) < len(self.columns):
            raise ValueError("a column is named twice")
        try:
            check_columns(self.columns)
            self.tracking()
        except WorkbenchError as error:
            raise ValueError(str(error)) from None

    def tracking(self) -> TrackSettings:
        return TrackSettings(
            pitch_floor_hz=self.pitch_floor_hz,
            pitch_ceiling_hz=self.pitch_ceiling_hz,
            formant_ceiling_hz=self.formant_ceiling_hz or None,
        )

    def names(self) -> list[str]:
        return [MEASURES[column].label for column in self.columns]

    def compute(self, samples: Floats, kept: Ints) -> Floats:
        wanted = {*self.columns, "f0_hz"}
        wanted |= {*FORMANTS} if wanted & {*FORMANTS} else set()
        wanted |= {"aperiodic_db"} if "periodic_db" in wanted else set()
        tracks, times = measure(samples, self.rate, list(wanted), self.tracking()), (kept + 0.5) * STEP_S
        filled = {name: _bridged(track, _NEUTRAL_F0_HZ * (name == "f0_hz"))[kept] for name, track in tracks.items()}

        if "f1_hz" in wanted:
            formants = np.column_stack([tracks[name][kept] for name in FORMANTS])
            short = np.isnan(formants).any(1) | np.isnan(tracks["f0_hz"][kept])
            formants[short] = _four_resonances(samples, self.rate, times[short])
            filled |= dict(zip(FORMANTS, formants.T, strict=True))
        if "periodic_db" in wanted:
            periodic = np.where(filled["periodic_db"] > ENERGY_FLOOR_DB, filled["periodic_db"], -np.inf)
            filled["periodic_db"] = np.maximum(periodic, filled["aperiodic_db"] - _PERIODIC_RANGE_DB)
        if "h1_h2_db" in wanted:
            gaps = np.flatnonzero(np.isnan(tracks["h1_h2_db"][kept]))
            f0, centred = filled["f0_hz"][gaps], samples - samples.mean()
            h1, h2 = (level_near(centred, self.rate, times[gaps], f0, number * f0) for number in (1, 2))
            filled["h1_h2_db"][gaps] = np.where(np.isnan(h1 - h2), filled["h1_h2_db"][gaps], h1 - h2)
        if "intensity_db" in wanted:
            filled["intensity_db"] -= filled["intensity_db"].mean()  # else it is the microphone's gain
        return np.column_stack([filled[column] for column in self.columns]).astype(np.float32)
