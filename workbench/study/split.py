"""Giving each token its role. Only labels decide, so no token's audio can move another token."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from statistics import median

from natsort import natsorted

from workbench.core.sequences import grouped
from workbench.core.text import counted
from workbench.corpus.tokens import ROLES, Token
from workbench.study.recipe import SplitSettings

# A first session is enough to train on if it has this much for each model.
ENOUGH_REPETITIONS = 3
ENOUGH_SECONDS = 10.0

Roles = dict[int, str]  # by token id


def has_words(tokens: Sequence[Token]) -> bool:
    """Whether most tokens are repetitions of a word. Labels that are each said once cannot give a model per word."""
    said = Counter((token.speaker, token.word) for token in tokens if token.word)
    return 2 * sum(count for count in said.values() if count > 1) > len(tokens)


def recorded_order(tokens: Sequence[Token]) -> list[Token]:
    place = {session: number for number, session in enumerate(natsorted({token.session for token in tokens}))}
    return sorted(tokens, key=lambda token: (place[token.session], token.id))


def _by_repetitions(tokens: Sequence[Token], shares: dict[str, float], words: bool) -> Roles:
    roles: Roles = {}
    for repetitions in grouped(tokens, lambda token: token.word if words else "").values():
        count, start = len(repetitions), 0
        for role, share in zip(shares, accumulate(shares.values()), strict=True):
            stop = max(1, int(count * share / sum(shares.values()) + 0.5))
            roles |= {token.id: role for token in repetitions[start:stop]}
            start = stop
    return roles


def _enough_to_train(tokens: Sequence[Token], all_tokens: Sequence[Token], words: bool) -> bool:
    if not words:
        return sum(token.seconds for token in tokens) >= ENOUGH_SECONDS
    said = Counter(token.word for token in tokens)
    return median(said[word] for word in {token.word for token in all_tokens}) >= ENOUGH_REPETITIONS


def _by_sessions(sessions: Sequence[Sequence[Token]]) -> Roles:
    last_measured = (len(sessions) - 1) // 2
    return {
        token.id: "enrol" if number == 0 else "measure" if number <= last_measured else "test"
        for number, session in enumerate(sessions)
        for token in session
    }


def _one_speaker(tokens: Sequence[Token], settings: SplitSettings, words: bool) -> tuple[Roles, str]:
    shares: dict[str, float] = {role: share for role, share in zip(ROLES, settings.shares, strict=True) if share}
    if settings.by == "auto" and (given := {token.id: token.role for token in tokens if token.role}):
        lacking = {role: share for role, share in shares.items() if role not in given.values()}
        if lacking and (rest := [token for token in tokens if not token.role]):
            rule = "the roles given, with the other tokens shared in recorded order among the roles not given"
            return given | _by_repetitions(rest, lacking, words), rule
        return given, "the roles given with the tokens"
    sessions = list(grouped(tokens, lambda token: token.session).values())
    if (settings.by == "sessions" and len(sessions) > 1) or (
        settings.by == "auto" and len(sessions) > 2 and _enough_to_train(sessions[0], tokens, words)
    ):
        return _by_sessions(sessions), "the first session enrols, and the later ones are halved into measure and test"
    proportions = "/".join(f"{share:g}" for share in settings.shares)
    what = "repetitions of each word" if words else "tokens"
    return _by_repetitions(tokens, shares, words), f"each speaker's {what} are split {proportions} in recorded order"


def assign_roles(tokens: Sequence[Token], settings: SplitSettings, words: bool) -> tuple[Roles, str]:
    """Each token's role, if it gets one, and the rule in words. `tokens` are in recorded order."""
    roles: Roles = {}
    rules: Counter[str] = Counter()
    for own in grouped(tokens, lambda token: token.speaker).values():
        found, rule = _one_speaker(own, settings, words)
        roles |= found
        rules[rule] += 1
    if len(rules) == 1:
        return roles, rule
    return roles, "; ".join(f"for {counted(count, 'speaker')}, {rule}" for rule, count in rules.most_common())


def with_measure_tokens(tokens: Sequence[Token], roles: Roles, settings: SplitSettings, words: bool) -> Roles:
    """For a corpus labelled only enrol and test: the later enrol tokens measure."""
    roles, shares = dict(roles), {"enrol": settings.shares[0], "measure": settings.shares[1]}
    enrolled = [token for token in tokens if roles.get(token.id) == "enrol"]
    for own in grouped(enrolled, lambda token: token.speaker).values():
        roles |= _by_repetitions(own, shares, words)
    return roles


def reused_audio(tokens: Sequence[Token], roles: Roles) -> set[int]:
    """The ids of tokens whose audio, or part of it, also serves in an earlier role."""
    rank = {token.id: ROLES.index(roles[token.id]) for token in tokens}
    reused = set()
    for copies in grouped(tokens, lambda token: token.digest).values():
        if len(copies) > 1:
            earliest = min(rank[token.id] for token in copies)
            reused |= {token.id for token in copies if rank[token.id] > earliest}
    from_files = [token for token in tokens if token.source]
    for cuts in grouped(from_files, lambda token: (token.source, token.speaker)).values():
        still_open: list[Token] = []
        for token in sorted(cuts, key=lambda token: token.start_s) if len(cuts) > 1 else ():
            still_open = [other for other in still_open if other.start_s + other.seconds > token.start_s + 0.005]
            for other in still_open:
                if rank[other.id] != rank[token.id]:
                    reused.add(max(other.id, token.id, key=rank.__getitem__))
            still_open.append(token)
    return reused
