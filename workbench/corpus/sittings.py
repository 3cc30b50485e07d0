"""How far a speaker has come in a session. It is read from the tokens, so a sitting resumes by itself."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from datetime import datetime

from natsort import natsorted

from workbench.corpus.cutting import own_source
from workbench.corpus.scripts import THESIS_SESSIONS, Script, Slot
from workbench.corpus.tokens import Token

ATTEMPTS = 3  # after so many bad takes a prompt no longer comes round by itself


def is_take(token: Token) -> bool:
    """Whether it came from the microphone. An imported token, or a part of a take, may have the same labels."""
    return "recorded" in token.labels and token.source in ("", own_source(token))


def text_of(token: Token) -> str:
    return token.word or token.label("prompt")


def slot_of(token: Token) -> Slot | None:
    """None unless it was recorded from a prompt."""
    repetition = token.label("repetition")
    return Slot(text_of(token), int(repetition)) if repetition.isdecimal() and is_take(token) else None


def rivals(token: Token, tokens: Iterable[Token]) -> list[Token]:
    """The other versions of its slot that are in use."""
    place, slot = (token.speaker, token.session), slot_of(token)
    own = (other for other in tokens if (other.speaker, other.session) == place and other.id != token.id)
    return [other for other in own if slot and slot_of(other) == slot and not other.excluded]


class Sitting:
    def __init__(self, script: Script, speaker: str, session: str, tokens: Iterable[Token]) -> None:
        self.script, self.speaker, self.session = script, speaker, session
        self.slots = script.slots(speaker, session)
        self.takes: dict[Slot | None, list[Token]] = {}  # every version; free recordings are under None
        self.update(tokens)

    def update(self, tokens: Iterable[Token]) -> None:
        own = [token for token in tokens if token.speaker == self.speaker and token.session == self.session]
        self.takes = {}
        imported = defaultdict(list)
        for token in reversed(own):
            if is_take(token):
                self.takes.setdefault(slot_of(token), []).insert(0, token)
            elif not token.excluded:
                imported[text_of(token)].append(token)
        for slot in self.slots:
            if imported.get(slot.text) and slot not in self.takes:
                self.takes[slot] = [imported[slot.text].pop()]
        self.done = len(self.slots) - len(self.missing)

    def is_done(self, slot: Slot) -> bool:
        return any(not token.excluded for token in self.takes.get(slot, ()))

    @property
    def missing(self) -> list[int]:
        return [index for index, slot in enumerate(self.slots) if not self.is_done(slot)]

    def next_from(self, first: int, passing: Container[Slot | None] = ()) -> int | None:
        """The next slot to ask for. The search wraps round, so a bad take comes again at the end."""
        for step in range(len(self.slots)):
            slot = self.slots[index := (first + step) % len(self.slots)]
            if slot not in passing and not self.is_done(slot) and len(self.takes.get(slot, ())) < ATTEMPTS:
                return index
        return None

    @property
    def latest(self) -> int | None:
        """The slot that was recorded last."""
        ids = {index: self.takes[slot][-1].id for index, slot in enumerate(self.slots) if slot in self.takes}
        return max(ids, key=ids.__getitem__, default=None)

    def new_token(self, slot: Slot | None, rate: int, microphone: str) -> Token:
        labels = {"recorded": datetime.now().astimezone().isoformat(timespec="seconds"), "microphone": microphone}
        if slot:
            labels |= {"repetition": str(slot.repetition)} | ({} if self.script.words else {"prompt": slot.text})
        word = slot.text if slot and self.script.words else ""
        return Token(speaker=self.speaker, session=self.session, word=word, rate=rate, labels=labels)


def sessions_for(script: Script, speaker: str, tokens: Sequence[Token]) -> tuple[list[str], str]:
    """The sessions to offer, and the one that is due: the speaker's last if it is unfinished, else a new one."""
    own = [token for token in tokens if token.speaker == speaker]
    known = {token.session for token in own} - {""}
    new = 1 + max((int(name) for name in known if name.isdecimal() and len(name) < 5), default=0)
    last = next((token.session for token in reversed(own) if is_take(token)), "")
    due = last if last and Sitting(script, speaker, last, own).missing else str(new)
    numbers = range(1, max(new + 1, THESIS_SESSIONS if script.thesis_protocol else 0) + 1)
    return natsorted(known | set(map(str, numbers))), due


def count_takes(tokens: Iterable[Token], session: str | None) -> Counter[tuple[str, str]]:
    """Tokens in use by speaker and text, in one session or in all."""
    return Counter(
        (token.speaker, text_of(token)) for token in tokens if not token.excluded and session in (None, token.session)
    )
