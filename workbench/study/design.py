"""Choosing the tokens that a study can use, and saying what was left out."""

from collections import Counter
from collections.abc import Callable, Container, Mapping, Sequence

import numpy as np
from msgspec.structs import replace
from natsort import natsorted

from workbench.core.errors import WorkbenchError
from workbench.core.text import counted, some
from workbench.corpus.tokens import ROLES, Token
from workbench.store.project import Project
from workbench.study.recipe import Recipe
from workbench.study.record import Design
from workbench.study.split import Roles, assign_roles, has_words, recorded_order, reused_audio, with_measure_tokens


class _Sieve:
    """Tokens, and a note for each reason that some were dropped."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self.notes: list[str] = []

    def drop(self, reason: str, applies: Callable[[Token], object], name: Callable[[Token], str] | None = None) -> None:
        if dropped := [token for token in self.tokens if applies(token)]:
            names = list(dict.fromkeys(name(token) if name else f"token {token.id}" for token in dropped))
            self.notes.append(f"Left out {counted(len(dropped), 'token')} {reason}: {some(names)}.")
            ids = {token.id for token in dropped}
            self.tokens = [token for token in self.tokens if token.id not in ids]

    def refuse(self, cause: str) -> WorkbenchError:
        return WorkbenchError(" ".join([cause, *self.notes]))


def _give_roles(sieve: _Sieve, recipe: Recipe, words: bool) -> tuple[Roles, str]:
    roles, rule = assign_roles(sieve.tokens, recipe.split, words)
    if recipe.needs_information and "measure" not in roles.values():
        roles = with_measure_tokens(sieve.tokens, roles, recipe.split, words)
        if "measure" in roles.values():
            rule += "; as none measured, the later enrol tokens do"
    sieve.drop("with no role", lambda token: token.id not in roles)
    return roles, rule


def _keep_modelled(sieve: _Sieve, roles: Roles, word_of: Callable[[Token], str]) -> None:
    enrolled = {(token.speaker, word_of(token)) for token in sieve.tokens if roles[token.id] == "enrol"}
    sieve.drop(
        "with no enrol token to train on",
        lambda token: (token.speaker, word_of(token)) not in enrolled,
        lambda token: f"{token.speaker} “{word_of(token)}”" if word_of(token) else token.speaker,
    )
    if len({speaker for speaker, _ in enrolled}) < 2:
        raise sieve.refuse("A study tells speakers apart, so it needs tokens to train on from at least two.")
    candidates = Counter(word for _, word in enrolled)
    sieve.drop("of words that only one speaker says", lambda token: candidates[word_of(token)] < 2, word_of)


def _limit_enrolment(tokens: Sequence[Token], roles: Roles, word_of: Callable[[Token], str], most: int) -> list[Token]:
    seen: Counter[tuple[str, str]] = Counter()
    kept = []
    for token in tokens:
        cell, enrols = (token.speaker, word_of(token)), roles[token.id] == "enrol"
        seen[cell] += enrols
        if not enrols or seen[cell] <= most:
            kept.append(token)
    return kept


def _speaker_labels(project: Project, training: Sequence[Token], speakers: Sequence[str]) -> dict[str, tuple[str, ...]]:
    labels = {"sex": tuple(project.speakers[speaker].sex for speaker in speakers)}
    for name in natsorted({name for token in training for name in token.labels}):
        pairs = {(token.speaker, token.label(name)) for token in training}
        if len(pairs) == len(speakers):
            labels[name] = tuple(map(dict(pairs).__getitem__, speakers))
    return labels


def _token_labels(tokens: Sequence[Token], but: Container[str]) -> dict[str, tuple[str, ...]]:
    """Those that make groups: a label with a new value for nearly every token makes none."""
    names = ["word", "session", *natsorted({name for token in tokens for name in token.labels})]
    labels = {name: tuple(token.label(name) for token in tokens) for name in names if name not in but}
    return {name: values for name, values in labels.items() if 1 < len(set(values)) <= len(tokens) / 2}


def _gaps(design: Design) -> list[str]:
    notes = []
    if lacking := [f"{design.speakers[s]} “{design.words[w]}”" for s, w in np.argwhere(design.cells < 0)]:
        notes.append(f"Speakers are no candidates for words that they lack: {some(lacking)}.")
    for role in ROLES[1:]:
        absent = np.setdiff1d(np.arange(len(design.speakers)), design.speaker[design.rows(role)])
        if 0 < len(absent) < len(design.speakers):
            notes.append(
                f"No {role} tokens, so no figures from them, for {some([design.speakers[s] for s in absent])}."
            )
    return notes


def _places(names: Sequence[str]) -> Mapping[str, int]:
    return {name: place for place, name in enumerate(names)}


def design_study(project: Project, recipe: Recipe) -> tuple[Design, list[Token]]:
    """The design, and the token of each of its rows. Reads no audio."""
    sieve = _Sieve(recorded_order([token for token in project.tokens if not token.excluded]))
    if not sieve.tokens:
        raise sieve.refuse("The project has no tokens to study. Import or record some.")
    sieve.drop("with no speaker", lambda token: not token.speaker)
    words = has_words(sieve.tokens)
    by_word = words and recipe.use_words
    if by_word:
        sieve.drop("with no word", lambda token: not token.word)
    elif recipe.use_words and any(token.word for token in sieve.tokens):
        sieve.notes.append("Few tokens repeat a word, so each speaker has one model for all words.")

    def word_of(token: Token) -> str:
        return token.word if by_word else ""

    roles, rule = _give_roles(sieve, recipe, words)
    levels = project.levels
    sieve.drop(
        "of silence or of samples that are not numbers", lambda t: levels[t.id].silent or not levels[t.id].finite
    )
    reused = reused_audio(sieve.tokens, roles)
    sieve.drop("whose audio already serves in an earlier role", lambda token: token.id in reused)
    _keep_modelled(sieve, roles, word_of)
    tokens = list(sieve.tokens)
    if recipe.split.enrol_tokens:
        tokens = _limit_enrolment(tokens, roles, word_of, recipe.split.enrol_tokens)
    present = {roles[token.id] for token in tokens}
    for role in ("test", "measure") if recipe.needs_information else ("test",):
        if role not in present:
            raise sieve.refuse(f"No token is left to {role}: each speaker needs three of a word, or three utterances.")

    speakers, word_list = natsorted({token.speaker for token in tokens}), natsorted(set(map(word_of, tokens)))
    speaker_place, word_place, role_place = _places(speakers), _places(word_list), _places(ROLES)
    speaker = np.array([speaker_place[token.speaker] for token in tokens])
    word = np.array([word_place[word_of(token)] for token in tokens])
    modelled = np.zeros((len(speakers), len(word_list)), bool)
    modelled[speaker, word] = True
    speaker_labels = _speaker_labels(project, [token for token in tokens if roles[token.id] != "test"], speakers)
    design = Design(
        rule=rule,
        notes=(),
        speakers=tuple(speakers),
        speaker_labels=speaker_labels,
        token_labels=_token_labels(tokens, speaker_labels),
        words=tuple(word_list),
        cells=np.where(modelled, modelled.cumsum().reshape(modelled.shape) - 1, -1),
        sources=tuple(token.source for token in tokens),
        token=np.array([token.id for token in tokens]),
        speaker=speaker,
        word=word,
        role=np.array([role_place[roles[token.id]] for token in tokens]),
    )
    return replace(design, notes=(*sieve.notes, *_gaps(design))), tokens
