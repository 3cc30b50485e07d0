"""Tokens' boundaries and endpoints as the tiers of a TextGrid, and the labels of a part cut from one."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from workbench.corpus.annotation import Annotation
from workbench.corpus.cutting import own_source
from workbench.corpus.labels import clean
from workbench.corpus.tokens import Interval, Tier, Token
from workbench.report.signals.inspection import Inspection
from workbench.report.signals.recording import Span, token_name

_SLACK_S = 0.001  # tokens that were cut edge to edge may overlap by a sample


def cut_from(token: Token, span: Span) -> Token:
    """The labels for a part of `token`. An annotated interval that fills the part gives its word."""
    start = round(span.start * token.rate) / token.rate
    tiers = Annotation(token.tiers).between(start, span.end)
    texts = (item.text for tier in tiers for item in tier.intervals if item.end - item.start > 0.9 * span.seconds)
    word = next(filter(None, map(clean, texts)), token.word)
    part = replace(token, id=0, word=word, tiers=tiers, endpoints=None, excluded=False)
    return replace(part, source=token.source or own_source(token), start_s=token.start_s + start)


def _tiers(tokens: Iterable[Token]) -> list[Tier]:
    """In the time of their file: a tier for each speaker, and more where a speaker's tokens overlap."""
    rows: dict[str, list[list[Interval]]] = {}
    for token in sorted(tokens, key=lambda token: (token.start_s, -token.length)):
        own = rows.setdefault(token.speaker, [])
        row = next((row for row in own if row[-1].end <= token.start_s + _SLACK_S), [])
        if not row:
            own.append(row)
        row.append(Interval(token.start_s, token.start_s + token.seconds, token.word or token_name(token)))
    return [Tier(speaker or "tokens", tuple(row)) for speaker, own in rows.items() for row in own]


def file_tiers(source: str, tokens: Sequence[Token]) -> list[Tier]:
    """Where in the file `source` each of its tokens lies."""
    return _tiers(token for token in tokens if token.source == source)


def token_tiers(inspection: Inspection, tokens: Sequence[Token]) -> list[Tier]:
    """A token's own tiers, its endpoints as the tier "speech", and whichever of `tokens` were cut from it."""
    token = inspection.token
    inspection.find_speech()
    speech = Tier("speech", (Interval(*(inspection.endpoints or inspection.whole), token.word or "speech"),))
    start, end = token.start_s, token.start_s + token.seconds
    inside = [
        other
        for other in tokens
        if other.source == token.source != "" and other.id != token.id
        if start - _SLACK_S <= other.start_s <= end + _SLACK_S - other.seconds
    ]
    return [*token.tiers, speech, *Annotation(_tiers(inside)).between(start, end)]
