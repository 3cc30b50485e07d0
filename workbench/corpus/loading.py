"""Reading entries into tokens."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from workbench.audio.channels import Channel
from workbench.audio.decoded import Decoded
from workbench.audio.decoding import decode
from workbench.audio.files import Sound, first_voice, voices_of
from workbench.core.arrays import Floats
from workbench.core.errors import WorkbenchError
from workbench.corpus.annotation import Annotation
from workbench.corpus.cutting import PAUSE_S, cuts_at_silences, cuts_by_tier
from workbench.corpus.entries import Entry, Remark, parse_stretch
from workbench.corpus.labels import standard_name, standard_value, valid_text
from workbench.corpus.textgrid import read_textgrid
from workbench.corpus.tokens import STANDARD_LABELS, Interval, Tier, Token

OVERRUN_S = 0.05  # how far annotation may reach past the sound, as rounding and codecs make it do
_EXCLUDED = dict.fromkeys(["yes", "y", "true", "1", "x"], True) | dict.fromkeys(["no", "n", "false", "0"], False)


class Reading(Struct, frozen=True, kw_only=True):
    """How files become tokens. By default each is one token."""

    channel: Channel = None
    tier: str = ""  # cut by the TextGrid tier of this name or number
    tier_label: str = "word"  # the label that the intervals' texts give
    silences: bool = False  # cut at pauses of `pause_s` or more
    pause_s: float = PAUSE_S

    def __post_init__(self) -> None:
        if self.tier and self.silences:
            raise WorkbenchError("Cut by a tier or at silences, not both.")
        if not 0.02 <= self.pause_s <= 60:
            raise WorkbenchError(f"The shortest pause must be from 0.02 to 60 s, not {self.pause_s:g}.")

    @property
    def gives_speaker(self) -> bool:
        return bool(self.tier) and standard_name(self.tier_label) == "speaker"


class Loaded(Struct):
    pieces: list[tuple[Token, Floats]] = []
    skipped: list[Remark] = []
    warnings: list[Remark] = []


def sample_span(length: int, rate: int, start_s: float, end_s: float | None) -> slice:
    seconds = length / rate
    end_s = seconds if end_s is None else end_s
    span = slice(max(0, round(start_s * rate)), min(length, round(end_s * rate)))
    if end_s > seconds + OVERRUN_S or span.start >= span.stop:
        raise WorkbenchError(f"the stretch from {start_s:g} to {end_s:g} s is not within its {seconds:g} s")
    return span


def _voices(decoded: Decoded, entry: Entry, channel: Channel) -> list[Sound]:
    if entry.start_s or entry.end_s is not None:
        span = sample_span(len(decoded.frames), decoded.rate, entry.start_s, entry.end_s)
        decoded = replace(decoded, frames=decoded.frames[span])
    # A manifest may say which channel a mono file once came from.
    return voices_of(decoded, entry.channel if entry.channel and decoded.frames.shape[1] > 1 else channel)


def read_entry(entry: Entry, *, channel: Channel = None) -> Sound:
    """The entry's own stretch and channel of its file; `channel` serves where it names none."""
    return first_voice(_voices(decode(entry.path), entry, channel))


def _of_side(labels: dict[str, str], side: int) -> dict[str, str]:
    """The labels name one talker, and nothing says on which side; so each side becomes a speaker of its own."""
    kept = {name: value for name, value in labels.items() if name != "sex"} | {"channel": str(side)}
    if "speaker" in labels:
        kept["speaker"] += f"-{chr(ord('A') + side - 1) if side <= 26 else side}"
    return kept


def _token(entry: Entry, labels: dict[str, str], rate: int, start_s: float, tiers: tuple[Tier, ...]) -> Token:
    own = dict(labels)
    speaker, word, session, sex, role = (own.pop(name, "") for name in STANDARD_LABELS)
    # An exported manifest carries these two as columns.
    excluded = _EXCLUDED.get(own.get("excluded", "").casefold())
    if excluded is not None:
        del own["excluded"]
    endpoints = None
    if "endpoint_start_s" in own and "endpoint_end_s" in own:
        first, last = parse_stretch(own.pop("endpoint_start_s"), own.pop("endpoint_end_s"))
        endpoints = None if last is None else (first, last)
    return Token(
        speaker=speaker, word=word, session=session, sex=sex, role=role, labels=own, rate=rate,
        source=valid_text(entry.path), start_s=start_s, endpoints=endpoints, tiers=tiers, excluded=bool(excluded),
    )  # fmt: skip


def _cut(entry: Entry, sound: Sound, annotation: Annotation, reading: Reading, loaded: Loaded) -> None:
    samples, rate = sound.samples, sound.rate
    offset = round(entry.start_s * rate) / rate
    if offset or entry.end_s is not None:
        annotation = Annotation(annotation.between(offset, offset + len(samples) / rate))
    if reading.tier:
        cuts = cuts_by_tier(annotation.tiers, reading.tier)
    elif reading.silences:
        cuts = cuts_at_silences(samples, rate, reading.pause_s)
    else:
        cuts = [Interval(0.0, len(samples) / rate, "")]
    for cut in cuts:
        try:
            span, labels = sample_span(len(samples), rate, cut.start, cut.end), entry.labels
            if reading.tier:
                name = standard_name(reading.tier_label)
                labels = labels | {name: standard_value(name, cut.text)}
        except WorkbenchError as error:
            loaded.skipped.append(Remark(entry.path, f"“{cut.text}”: {error}"))
            continue
        start_s, end_s = span.start / rate, span.stop / rate
        labels = _of_side(labels, sound.side) if sound.side else labels
        token = _token(entry, labels, rate, offset + start_s, annotation.between(start_s, end_s))
        if reading.tier or reading.silences:
            token = replace(token, endpoints=None)  # they were those of the whole file
        loaded.pieces.append((token, samples[span]))


def _tiers(entry: Entry, reading: Reading, loaded: Loaded) -> tuple[Tier, ...]:
    if reading.tier and not entry.textgrid:
        raise WorkbenchError("there is no TextGrid of the same name beside it")
    try:
        return read_textgrid(entry.textgrid) if entry.textgrid else ()
    except WorkbenchError as error:
        if reading.tier:
            raise
        loaded.warnings.append(Remark(entry.path, f"kept without its annotation. {error}"))
        return ()


def load_file(entries: Sequence[Entry], reading: Reading, loaded: Loaded, *, narrow: bool = False) -> None:
    """Add to `loaded` the tokens of entries that share one file, which is decoded once. For `narrow`, see `decode`."""
    path = entries[0].path
    try:
        annotation = Annotation(_tiers(entries[0], reading, loaded))
        decoded = decode(path, narrow=narrow and not reading.silences)
    except WorkbenchError as error:
        loaded.skipped.append(Remark(path, str(error)))
        return
    for entry in entries:
        try:
            voices = _voices(decoded, entry, reading.channel)
            for sound in voices:
                _cut(entry, sound, annotation, reading, loaded)
        except WorkbenchError as error:
            loaded.skipped.append(Remark(path, str(error)))
            continue
        if voices[0].warning:
            loaded.warnings.append(Remark(path, voices[0].warning))
        if len(voices) > 1:
            cause = (
                "its channels hold different talkers, so each became a speaker (-A, -B); choose a channel to keep one"
            )
            loaded.warnings.append(Remark(path, cause))
