"""Which tokens the list shows and in what order. Worked out off the GUI thread."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from natsort import natsort_keygen, ns

from workbench.core.text import file_name
from workbench.corpus.labels import clean
from workbench.corpus.tokens import STANDARD_LABELS, Speaker, Token

natural = natsort_keygen(alg=ns.IGNORECASE)
_TERM = re.compile(r'(?:"[^"]*"?|\S)+')


class Column(NamedTuple):
    name: str
    value: Callable[[Token], Any]
    number_format: str = ""

    def text(self, token: Token) -> str:
        return format(self.value(token), self.number_format)


def _label(name: str) -> Column:
    return Column(name, lambda token: token.label(name))


def columns_for(own_labels: Iterable[str]) -> list[Column]:
    return [
        *map(_label, ("speaker", "word", "session", "role")),
        Column("seconds", lambda token: token.seconds, ".2f"),
        _label("sex"),
        Column("excluded", lambda token: "yes" if token.excluded else "no"),
        *map(_label, own_labels),
        Column("rate", lambda token: token.rate, "d"),
        Column("token", lambda token: token.id, "d"),
        Column("source", lambda token: token.source),
    ]


@dataclass(frozen=True)
class Query:
    text: str = ""
    speaker: str | None = None
    among: frozenset[int] | None = None
    sort_by: str = "token"
    descending: bool = False


@dataclass(frozen=True)
class Listing:
    tokens: Sequence[Token] = ()
    columns: Sequence[Column] = ()
    rows: Mapping[int, int] = field(default_factory=dict)  # by token id


def own_labels(tokens: Iterable[Token]) -> list[str]:
    return [name for name in {name: None for token in tokens for name in token.labels} if name not in STANDARD_LABELS]


def list_tokens(tokens: Sequence[Token], query: Query) -> Listing:
    labels = own_labels(tokens)
    columns = columns_for(labels)
    by_name = {column.name.casefold(): column for column in columns}
    shown = [
        token
        for token in tokens
        if query.speaker in (None, token.speaker) and (query.among is None or token.id in query.among)
    ]
    for term in _TERM.findall(clean(query.text).casefold()):
        shown = list(filter(_matcher(term.replace('"', ""), by_name), shown))
    if column := by_name.get(query.sort_by.casefold()):
        values = {column.value(token) for token in shown}
        keys = {value: value if column.number_format else (natural(value), value) for value in values}
        ranks = {value: rank for rank, value in enumerate(sorted(values, key=keys.__getitem__))}
        shown.sort(key=lambda token: ranks[column.value(token)], reverse=query.descending)
    return Listing(shown, columns, {token.id: row for row, token in enumerate(shown)})


def _matcher(term: str, columns: Mapping[str, Column]) -> Callable[[Token], bool]:
    """`word=yes` asks for a whole cell; a bare term may be part of any label or of the file's name."""
    name, equals, wanted = term.partition("=")
    if equals and (column := columns.get(name)):
        return lambda token: column.text(token).casefold() == wanted

    def matches(token: Token) -> bool:
        texts = (token.speaker, token.word, token.session, token.role, file_name(token.source), *token.labels.values())
        return term in "\n".join(texts).casefold()

    return matches


def list_speakers(speakers: Iterable[Speaker], tokens: Iterable[Token]) -> list[tuple[Speaker, int]]:
    """In natural order, each with their number of tokens."""
    counts = Counter(token.speaker for token in tokens)
    return [(speaker, counts[speaker.name]) for speaker in sorted(speakers, key=lambda speaker: natural(speaker.name))]
