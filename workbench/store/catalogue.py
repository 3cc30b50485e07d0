"""Everything about a project that is kept in memory: all but audio and the bulk of runs."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from msgspec import Struct

from workbench.corpus.levels import Levels
from workbench.corpus.tokens import Speaker, Token
from workbench.store.audio import SampleType


class Entry(Struct, frozen=True, gc=False):
    """A token, and where its samples begin in the dataset `audio/<sample_type>`."""

    token: Token
    sample_type: SampleType
    offset: int
    levels: Levels


class Setting(Struct, frozen=True):
    value: Any
    speakers: tuple[str, ...] = ()  # it is erased with any of them


class RunInfo(Struct, frozen=True):
    id: int
    created: str  # ISO 8601, with the time zone
    summary: dict[str, Any]
    speakers: tuple[str, ...] = ()  # whose voices are in it, by every name that they have had since


@dataclass
class Catalogue:
    """Changed only as a copy, within a transaction; once published it stays as it is."""

    entries: dict[int, Entry] = field(default_factory=dict)
    noted: dict[str, Speaker] = field(default_factory=dict)
    settings: dict[str, Setting] = field(default_factory=dict)
    runs: dict[int, RunInfo] = field(default_factory=dict)
    next_token: int = 1
    next_run: int = 1
    removed: dict[int, Entry] = field(default_factory=dict)  # for undo; not saved

    def copy(self) -> "Catalogue":
        return replace(
            self,
            entries=self.entries.copy(),
            noted=self.noted.copy(),
            settings=self.settings.copy(),
            runs=self.runs.copy(),
            removed=self.removed.copy(),
        )

    @cached_property
    def tokens(self) -> tuple[Token, ...]:
        return tuple([self.entries[id].token for id in sorted(self.entries)])

    @cached_property
    def speakers(self) -> dict[str, Speaker]:
        """Where nobody has noted a speaker's sex, their tokens give it."""
        sexes = {token.speaker: "" for token in self.tokens}
        sexes |= {token.speaker: token.sex for token in self.tokens if token.sex}
        speakers = {name: Speaker(name=name, sex=sex) for name, sex in sexes.items()}
        for name, noted in self.noted.items():
            sex = noted.sex or sexes.get(name, "")
            speakers[name] = Speaker(name=name, sex=sex, notes=noted.notes, consent=noted.consent)
        return speakers
