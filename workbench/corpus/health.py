"""What is wrong with a corpus, found from its labels and stored levels without reading any audio."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from operator import attrgetter
from statistics import median_high

from msgspec import Struct

from workbench.core.sequences import grouped
from workbench.core.text import counted, some
from workbench.corpus.levels import Levels
from workbench.corpus.tokens import Token

SHORT_S = 0.1
_NARROW_FOR_RATE, _NARROW_AMONG_OTHERS = 0.6, 0.75  # of the band that the rate allows, and that other tokens fill
_EXAMPLES = 3


class Problem(Struct, frozen=True):
    kind: str
    message: str
    token_ids: tuple[int, ...] = ()


def check(tokens: Iterable[Token], levels: Mapping[int, Levels]) -> list[Problem]:
    """The problems among the tokens that are not excluded, gravest first. `levels` is `Project.levels`."""
    used = [token for token in tokens if not token.excluded and token.id in levels]
    sounding = [token for token in used if levels[token.id].finite and not levels[token.id].silent]
    return [
        *_faulty(used, levels),
        *_duplicates(sounding),
        *_mixed_rates(used),
        *_narrow_bands(sounding, levels),
        *_two_sexes(used),
        *_two_spellings(used, "speaker"),
        *_two_spellings(used, "word"),
        *_missing_cells(sounding, {token.speaker for token in used}),
    ]


def _faulty(tokens: Sequence[Token], levels: Mapping[int, Levels]) -> Iterator[Problem]:
    faults: list[tuple[str, str, Callable[[Token], object]]] = [
        ("non-finite", "with samples that are not numbers; left out of studies", lambda t: not levels[t.id].finite),
        ("silent", "with no sound; left out of studies", lambda t: levels[t.id].silent),
        ("no speaker", "with no speaker; left out of studies", lambda t: not t.speaker),
        ("clipped", "clipped, from too high a recording level", lambda t: levels[t.id].clipped),
        ("short", f"shorter than {SHORT_S * 1000:.0f} ms", lambda t: t.length < SHORT_S * t.rate),
    ]
    for kind, words, applies in faults:
        if found := list(filter(applies, tokens)):
            yield _problem(kind, f"{counted(len(found), 'token')} {words}.", found)


def _duplicates(tokens: Sequence[Token]) -> Iterator[Problem]:
    counts = Counter(token.digest for token in tokens)
    copies = grouped((token for token in tokens if counts[token.digest] > 1), lambda token: token.digest).values()
    by_speakers = grouped(copies, lambda group: len({token.speaker for token in group}) > 1)
    for differ, groups in sorted(by_speakers.items(), reverse=True):
        found = [token for group in groups for token in group]
        whose = " under different speakers, so a label is wrong" if differ else ""
        examples = some([" = ".join(str(token.id) for token in group[:_EXAMPLES]) for group in groups], _EXAMPLES)
        yield _problem("duplicate", f"{len(found):,} tokens have the same audio as another{whose}: {examples}.", found)


def _mixed_rates(tokens: Sequence[Token]) -> Iterator[Problem]:
    groups = sorted(grouped(tokens, lambda token: token.rate).values(), key=len, reverse=True)
    if len(groups) > 1:
        rates = some([f"{len(group):,} at {group[0].rate:,} Hz" for group in groups], _EXAMPLES)
        message = f"Tokens have different sample rates ({rates}). A model may learn the equipment, not the voice."
        yield _problem("bandwidth", message, [token for group in groups[1:] for token in group])


def _narrow_bands(tokens: Sequence[Token], levels: Mapping[int, Levels]) -> Iterator[Problem]:
    """Judged by the sitting, since one quiet token says little and only some are measured."""
    sittings = []
    for sitting in grouped(tokens, sitting_of).values():
        if measured := [hz for token in sitting if (hz := levels[token.id].bandwidth_hz)]:
            sittings.append((max(measured), sitting))
    widest = max((hz for hz, _ in sittings), default=0)
    limit = _NARROW_AMONG_OTHERS * widest
    if narrow := [(hz, group) for hz, group in sittings if hz < min(limit, _NARROW_FOR_RATE * group[0].rate / 2)]:
        found = [token for _, sitting in narrow for token in sitting]
        speakers = list({token.speaker or "no speaker": None for token in found})
        message = (
            f"{counted(len(found), 'token')} ({some(speakers, _EXAMPLES)}) with little sound above about "
            f"{median_high(hz for hz, _ in narrow) / 1000:.0f} kHz, while others reach {widest / 1000:.0f} kHz: "
            "upsampled, filtered or compressed. A model may learn that, not the voice."
        )
        yield _problem("bandwidth", message, found)


def sitting_of(token: Token) -> tuple[str, str, int]:
    return token.speaker, token.session, token.rate


def _two_sexes(tokens: Sequence[Token]) -> Iterator[Problem]:
    pairs = {(token.speaker, token.sex) for token in tokens if token.speaker and token.sex}
    if names := {name for name, count in Counter(name for name, _ in pairs).items() if count > 1}:
        message = f"{counted(len(names), 'speaker')} labelled both f and m: {some(sorted(names), _EXAMPLES)}."
        yield _problem("sex", message, [token for token in tokens if token.speaker in names])


def _two_spellings(tokens: Sequence[Token], label: str) -> Iterator[Problem]:
    spellings = grouped(sorted(set(map(attrgetter(label), tokens))), str.casefold).values()
    if groups := [group for group in spellings if len(group) > 1]:
        examples = some([" / ".join(group) for group in groups], _EXAMPLES)
        texts = {text for group in groups for text in group}
        message = f"Some {label}s differ only in case, and count as different: {examples}."
        yield _problem("spelling", message, [token for token in tokens if token.label(label) in texts])


def _missing_cells(tokens: Sequence[Token], speakers: set[str]) -> Iterator[Problem]:
    """A word belongs to the word list if at least half of the speakers say it; free speech has no such list."""
    speakers = speakers - {""}
    said = {(token.speaker, token.word) for token in tokens if token.speaker and token.word}
    sayers = Counter(word for _, word in said)
    words = sorted(word for word, count in sayers.items() if 2 * count >= len(speakers))
    if 2 * sum(sayers[word] for word in words) < len(said) or max(sayers.values(), default=0) < 2:
        return
    if missing := [(speaker, word) for speaker in sorted(speakers) for word in words if (speaker, word) not in said]:
        examples = some([f"{speaker} lacks “{word}”" for speaker, word in missing], _EXAMPLES)
        yield Problem("missing", f"{counted(len(missing), 'speaker-word cell')} with no usable token: {examples}.")


def _problem(kind: str, message: str, tokens: Iterable[Token]) -> Problem:
    return Problem(kind, message, tuple(token.id for token in tokens))
