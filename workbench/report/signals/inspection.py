"""A token under inspection, with the tracks and endpoints that have been worked out for it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from workbench.core.arrays import Floats, Ints
from workbench.core.progress import Progress
from workbench.corpus.tokens import Token
from workbench.dsp.frames import STEP_S, frame_count
from workbench.dsp.measures import LOWEST_RATE, MEASURES, TrackSettings
from workbench.dsp.tracks import measure, periodicity_map
from workbench.report.signals.display import Display
from workbench.report.signals.recording import Recording, Span
from workbench.report.signals.sonogram import Sonogram
from workbench.study.features import FeatureSet
from workbench.study.memo import Memo
from workbench.study.record import Run
from workbench.study.spectral import MFCC
from workbench.study.split import has_words

LONGEST_TRACKED_S = 60.0  # a wider view has no tracks
LONGEST_ENDPOINTED_S = 600.0  # in a longer token the speech is not searched for
_PIECE_S, _MARGIN_S = 20, 2  # a longer token's tracks come piece by piece; whole seconds keep frames on their grid


class Features(NamedTuple):
    """The study's settings: those that find the speech, and those of its MFCCs."""

    speech: FeatureSet
    mfcc: MFCC

    @classmethod
    def of(cls, tokens: Sequence[Token], run: Run | None = None) -> "Features":
        """Those of `run`, or else the defaults as a study of `tokens` would fit them."""
        used = [outcome.trained.features for outcome in run.outcomes] if run else []
        mfcc = next((features for features in used if isinstance(features, MFCC)), None)
        if mfcc is None:
            usable = [token for token in tokens if token.speaker and not token.excluded] or tokens
            mfcc = MFCC().fitted(min(token.rate for token in usable), has_words(usable))
        return cls(used[0] if used else mfcc, replace(mfcc, subtract_mean=False, deltas=0))


class Track(NamedTuple):
    times: Floats
    values: Floats  # a row for each time


class Inspection:
    """`prepare` does the slow work, on any thread; the other methods give what is ready."""

    def __init__(self, token: Token, recording: Recording, features: Features) -> None:
        self.token, self.recording, self.features = token, recording, features
        self.sonogram = Sonogram(recording)
        self._ready = Memo(20_000_000)

    @property
    def whole(self) -> Span:
        return Span(0.0, self.recording.seconds)

    @property
    def speech(self) -> Ints | None:
        """The frames that the study keeps."""
        frames: Ints | None = self._ready.find((self.features.speech, self.token.endpoints))
        return frames

    @property
    def endpoints(self) -> Span | None:
        """The user's, or else the detected ones."""
        if self.token.endpoints:
            return Span(*self.token.endpoints)
        if (frames := self.speech) is not None:
            return Span(float(frames[0] * STEP_S), min(float((frames[-1] + 1) * STEP_S), self.whole.end))
        return self.whole if self.whole.end > LONGEST_ENDPOINTED_S else None

    def find_speech(self) -> bool:
        """Returns whether that was needed."""
        if self.speech is not None or self.whole.end > LONGEST_ENDPOINTED_S:
            return False
        features, endpoints = self.features.speech, self.token.endpoints
        samples = self.recording.as_studied(self.whole, features.rate)
        self._ready.keep((features, endpoints), features.speech_frames(samples, endpoints))
        return True

    def prepare(self, display: Display, span: Span, progress: Progress) -> bool:
        """Work out what `display` shows of `span`. Returns whether any of it is new."""
        unscanned = self.recording.outline is None and self.recording.is_long
        if unscanned:
            self.recording.scan(progress)
        names = display.columns + ["mfcc"] * bool("mfcc" in display.shown or display.curves)
        tracked = self.find_tracks(names + ["map"] * ("map" in display.shown), display.tracks, span, progress)
        return self.find_speech() or tracked or unscanned

    def find_tracks(self, names: Sequence[str], settings: TrackSettings, span: Span, progress: Progress) -> bool:
        """`names` are those of MEASURES, "mfcc" or "map"."""
        found = False
        if self.recording.rate < LOWEST_RATE:
            names = [name for name in names if name == "mfcc"]
        for piece in self._pieces(span):
            if missing := [name for name in names if self._ready.find(self._key(name, settings, piece)) is None]:
                progress.check()
                found = True
                self._track_piece(missing, settings, piece, progress)
        return found

    def track(self, name: str, settings: TrackSettings, span: Span) -> Track | None:
        """The frames in `span` and one on either side, if they are ready."""
        pieces = self._pieces(span)
        parts = [self._ready.find(self._key(name, settings, piece)) for piece in pieces]
        if not parts or any(part is None for part in parts):
            return None
        values, offset = np.concatenate(parts), round(pieces[0].start / STEP_S)
        first = min(max(0, int(span.start / STEP_S) - 1 - offset), len(values) - 1)
        values = values[first : int(span.end / STEP_S) + 2 - offset]
        return Track((offset + first + np.arange(len(values)) + 0.5) * STEP_S, values)

    def value(self, name: str, settings: TrackSettings, span: Span) -> float:
        """At a cursor, or the mean over a selection; NaN where it is undefined or not ready."""
        track = self.track(name, settings, span)
        if track is None:
            return np.nan
        distances = np.abs(track.times - span.centre)
        values = track.values[distances <= max(span.seconds / 2, distances.min())]
        values = values[np.isfinite(values)]
        if not len(values):
            return np.nan
        is_level = name in ("intensity_db", "periodic_db", "aperiodic_db")  # whose energy is averaged, as in Praat
        return float(10 * np.log10(np.mean(10 ** (values / 10))) if is_level else values.mean())

    def _key(self, name: str, settings: TrackSettings, piece: Span) -> tuple[object, ...]:
        return name, self.features.mfcc if name == "mfcc" else settings, piece

    def _pieces(self, span: Span) -> list[Span]:
        total = self.whole.end
        if total <= LONGEST_TRACKED_S:
            return [self.whole]
        if span.seconds > LONGEST_TRACKED_S:
            return []
        last = int((total - STEP_S) // _PIECE_S)
        numbers = range(min(int(span.start // _PIECE_S), last), min(int(span.end // _PIECE_S), last) + 1)
        return [Span(number * _PIECE_S, total if number == last else (number + 1) * _PIECE_S) for number in numbers]

    def _track_piece(self, names: Sequence[str], settings: TrackSettings, piece: Span, progress: Progress) -> None:
        rate, mfcc = self.recording.rate, self.features.mfcc
        wider = Span(max(0, piece.start - _MARGIN_S), min(self.whole.end, piece.end + _MARGIN_S))
        samples = self.recording.samples_of(wider)
        columns = [name for name in names if name in MEASURES]
        tracks = measure(samples, rate, columns, settings, progress) if columns else {}
        if "mfcc" in names:
            frames = np.arange(frame_count(len(samples), rate))
            tracks["mfcc"] = mfcc.compute(self.recording.as_studied(wider, mfcc.rate), frames)
        if "map" in names:
            tracks["map"] = np.nan_to_num(2 * periodicity_map(samples, rate, settings, progress).periodic_share - 1)
        first = round((piece.start - wider.start) / STEP_S)
        own = slice(first, first + frame_count(round(piece.seconds * rate), rate))
        for name, values in tracks.items():
            self._ready.keep(self._key(name, settings, piece), values[own])
