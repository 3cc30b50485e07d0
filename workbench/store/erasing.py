"""What is left of a catalogue when a speaker withdraws."""

import re
from typing import Any

from msgspec.structs import replace

from workbench.corpus.tokens import Token
from workbench.store.catalogue import Catalogue

ERASED = "[erased]"


def without_speaker(catalogue: Catalogue, name: str) -> Catalogue:
    """Drop their tokens, notes, settings and runs, and blot their name out of what others' records say."""
    blot = Blotter(name)
    return Catalogue(
        entries={
            id: replace(entry, token=blot.token(entry.token))
            for id, entry in catalogue.entries.items()
            if entry.token.speaker != name
        },
        noted={
            other: replace(speaker, notes=blot(speaker.notes), consent=blot(speaker.consent))
            for other, speaker in catalogue.noted.items()
            if other != name
        },
        settings={
            key: replace(setting, value=blot(setting.value))
            for key, setting in catalogue.settings.items()
            if name not in setting.speakers
        },
        runs={id: run for id, run in catalogue.runs.items() if name not in run.speakers},
        next_token=catalogue.next_token,
        next_run=catalogue.next_run,
    )


class Blotter:
    """Replaces a name where it stands as a word of its own. "7" or "f" could be anything, and are left."""

    def __init__(self, name: str) -> None:
        distinctive = re.search(r"[^\W\d_]", name) and len(name.encode()) >= 3
        self._pattern = re.compile(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])" if distinctive else "(?!)")

    def __call__(self, value: Any) -> Any:
        """Text, or the text within JSON values."""
        if isinstance(value, dict):
            return {key: self(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self(item) for item in value]
        return self._pattern.sub(ERASED, value) if isinstance(value, str) else value

    def token(self, token: Token) -> Token:
        tiers = tuple(
            replace(tier, name=self(tier.name), intervals=tuple(replace(i, text=self(i.text)) for i in tier.intervals))
            for tier in token.tiers
        )
        return replace(token, source=self(token.source), labels=self(token.labels), tiers=tiers)
