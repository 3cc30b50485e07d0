"""What is left of a catalogue when a speaker withdraws."""

import re
from typing import Any

from msgspec.structs import replace

from workbench.corpus.tokens import Tier, Token
from workbench.store.catalogue import Catalogue

ERASED = "[erased]"


def without_speaker(catalogue: Catalogue, name: str) -> Catalogue:
    """Drop their tokens, notes, settings and runs, and blot their name out of what others' records say."""
    blot = _Blotter(name)
    return Catalogue(
        entries={
            id: replace(entry, token=blot.token(entry.token))
            for id, entry in catalogue.entries.items()
            if entry.token.speaker != name
        },
        noted={
            other: replace(speaker, notes=blot.mention(speaker.notes), consent=blot.mention(speaker.consent))
            for other, speaker in catalogue.noted.items()
            if other != name
        },
        settings={
            key: replace(setting, value=blot.data(setting.value))
            for key, setting in catalogue.settings.items()
            if name not in setting.speakers
        },
        runs={id: run for id, run in catalogue.runs.items() if name not in run.speakers},
        next_token=catalogue.next_token,
        next_run=catalogue.next_run,
    )


class _Blotter:
    """Replaces a name where it stands as a word of its own. "7" or "f" could be anything, and are left."""

    def __init__(self, name: str) -> None:
        self._size = len(name.encode()) if re.search(r"[^\W\d_]", name) else 0
        self._pattern = re.compile(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])")

    def mention(self, text: str) -> str:
        """For text that names people: notes, paths and the names of tiers."""
        return self._pattern.sub(ERASED, text) if self._size > 1 else text

    def data(self, value: Any) -> Any:
        """For text, or the text within JSON values, where two letters such as "AE" may be a phone or a code."""
        if isinstance(value, dict):
            return {key: self.data(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.data(item) for item in value]
        return self.mention(value) if isinstance(value, str) and self._size > 2 else value

    def _tier(self, tier: Tier) -> Tier:
        intervals = tuple(replace(item, text=self.data(item.text)) for item in tier.intervals)
        return replace(tier, name=self.mention(tier.name), intervals=intervals)

    def token(self, token: Token) -> Token:
        tiers = tuple(map(self._tier, token.tiers))
        return replace(token, source=self.mention(token.source), labels=self.data(token.labels), tiers=tiers)
