"""What speakers are asked to say, and in which order."""

import random
from collections import Counter
from importlib.resources import files
from typing import Literal, NamedTuple

from msgspec import Struct

from workbench.core.errors import WorkbenchError
from workbench.core.text import counted
from workbench.corpus.labels import clean

Order = Literal["rotation", "random"]

BUILT_IN = {"The thesis's 20 words": "thesis", "Digits": "digits", "Sentences": "sentences"}
MAX_SLOTS, MAX_CHARACTERS = 10_000, 1000
THESIS_SESSIONS = 9


class Slot(NamedTuple):
    """A place for one good take: the `repetition`th time that a session asks for `text`."""

    text: str
    repetition: int


def parse_prompts(text: str) -> tuple[str, ...]:
    """One prompt from each line that is not blank."""
    return tuple(filter(None, map(clean, text.splitlines())))


def built_in_prompts(name: str) -> tuple[str, ...]:
    return parse_prompts((files("workbench") / "resources" / "prompts" / f"{name}.txt").read_text("utf-8"))


def look_like_words(prompts: tuple[str, ...]) -> bool:
    """Length counts too, since some scripts put no spaces between words."""
    sentences = sum(len(prompt.split()) > 3 or len(prompt.encode()) > 30 for prompt in prompts)
    return 2 * sentences <= len(prompts)


class Script(Struct, frozen=True, kw_only=True):
    prompts: tuple[str, ...]
    words: bool = True  # the prompts become the label `word`, which makes a study text-dependent; else `prompt`
    rounds: int = 10
    order: Order = "rotation"
    thesis_protocol: bool = False  # in place of `rounds` and `order`

    def check(self) -> None:
        if not self.prompts:
            raise WorkbenchError("There are no prompts. Type one on each line, or load a text file.")
        if len(self.prompts) * self.plan("1")[0] > MAX_SLOTS:
            raise WorkbenchError(f"A session holds {MAX_SLOTS:,} takes at most. Use fewer prompts or rounds.")
        if max(map(len, self.prompts)) > MAX_CHARACTERS:
            raise WorkbenchError(f"A prompt holds {MAX_CHARACTERS:,} characters at most. Put each on its own line.")

    def plan(self, session: str) -> tuple[int, Order]:
        """The number of rounds and their order."""
        if self.thesis_protocol:
            return (10, "rotation") if session == "1" else (2, "random")
        return self.rounds, self.order

    def describe(self, session: str) -> str:
        rounds, order = self.plan(session)
        prompts = counted(len(self.prompts), "word" if self.words else "sentence")
        return f"{prompts}, {counted(rounds, 'round')} in {'random order' if order == 'random' else order}"

    def slots(self, speaker: str, session: str) -> list[Slot]:
        """A random order differs between speakers and sessions, but is the same when a sitting resumes."""
        rounds, order = self.plan(session)
        shuffler = random.Random(f"{speaker}\n{session}")
        asked: Counter[str] = Counter()
        slots: list[Slot] = []
        for _ in range(rounds):
            texts = list(self.prompts)
            if order == "random":
                shuffler.shuffle(texts)
                if slots and slots[-1].text == texts[0]:
                    texts.reverse()  # the same prompt twice running would look like no change
            for text in texts:
                asked[text] += 1
                slots.append(Slot(text, asked[text]))
        return slots
