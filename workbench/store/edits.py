"""Changes to a corpus that can be taken back. Each makes one commit and returns the function that undoes it."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from msgspec.structs import replace

from workbench.core.arrays import Floats
from workbench.corpus.labels import clean
from workbench.corpus.tokens import STANDARD_LABELS, Speaker, Token
from workbench.store.project import Project

Undo = Callable[[], object]


def _current(project: Project, tokens: Iterable[Token]) -> Iterator[Token]:
    """The tokens as they are now: other changes may have come first."""
    return filter(None, (project.token(token.id) for token in tokens))


def change(project: Project, tokens: Iterable[Token], how: Callable[[Token], Token]) -> Undo:
    """Undoing puts back only the fields that `how` changed."""
    pairs = {old.id: (old, new) for old in _current(project, tokens) if (new := how(old)) != old}
    project.update(new for _, new in pairs.values())

    def reverted(token: Token) -> Token:
        old, new = pairs[token.id]
        if token == new:
            return old
        changed = (name for name in Token.__struct_fields__ if getattr(old, name) != getattr(new, name))
        return replace(token, **{name: getattr(old, name) for name in changed})

    return lambda: project.update(map(reverted, _current(project, (old for old, _ in pairs.values()))))


def relabel(project: Project, tokens: Iterable[Token], name: str, text: str) -> Undo:
    """Set any label. Tokens that move to a known speaker take that speaker's sex."""
    if name == "speaker" and (known := project.speakers.get(text)) and known.sex:
        return change(project, tokens, lambda token: replace(token, speaker=text, sex=known.sex))
    if name in STANDARD_LABELS:
        return change(project, tokens, lambda token: replace(token, **{name: text}))

    def labelled(token: Token) -> Token:
        labels = token.labels | {name: text}
        return replace(token, labels={key: value for key, value in labels.items() if value})

    return change(project, tokens, labelled)


def set_sex(project: Project, names: set[str], sex: str) -> Undo:
    """Of whole speakers: their tokens, and what is noted about them."""
    notes = {name: replace(noted, sex=sex) for name, noted in project.noted_speakers.items() if name in names}
    return _change_speakers(project, names, "sex", sex, dict(notes))


def rename(project: Project, old: str, new: str) -> Undo:
    """If somebody has the new name already, the two become one."""
    notes: dict[str, Speaker | None] = {}
    if old != new and (noted := project.noted_speakers.get(old)):
        other = project.speakers.get(new, Speaker(name=new))
        notes[old] = None
        notes[new] = Speaker(
            name=new,
            sex=other.sex or noted.sex,
            notes=_joined(other.notes, noted.notes),
            consent=_joined(other.consent, noted.consent),
        )
    return _change_speakers(project, {old}, "speaker", new, notes)


def _joined(*texts: str) -> str:
    return "\n".join(dict.fromkeys(filter(clean, texts)))


def _change_speakers(
    project: Project, names: set[str], label: str, text: str, notes: dict[str, Speaker | None]
) -> Undo:
    def note(speakers: dict[str, Speaker | None]) -> None:
        for name, speaker in speakers.items():
            project.set_speaker(speaker) if speaker else project.forget_speaker(name)

    before = {name: project.noted_speakers.get(name) for name in notes}
    with project.together():
        undo_tokens = relabel(project, [token for token in project.tokens if token.speaker in names], label, text)
        note(notes)

    def undo() -> None:
        with project.together():
            undo_tokens()
            note(before)

    return undo


def delete(project: Project, tokens: Iterable[Token]) -> Undo:
    present = list(_current(project, tokens))
    project.remove(present)
    return lambda: project.restore(present)


class Addition:
    """Adds tokens when called. Called again after an undo, it brings back the same ones, so that later edits hold."""

    def __init__(self, items: Sequence[tuple[Token, Floats]]) -> None:
        self._items = items
        self.added: list[Token] = []

    def __call__(self, project: Project) -> Undo:
        if self.added:
            project.restore(self.added)
        else:
            self.added, self._items = project.add(self._items), ()
        return lambda: project.remove(self.added)
