"""Small projects for tests."""

from functools import cache

from msgspec.structs import replace

from workbench.corpus.synthetic import synthetic_corpus
from workbench.store.project import Project

ROLE_OF_SESSION = {"1": "enrol", "2": "enrol", "3": "measure", "4": "test", "5": "test"}
AWKWARD_NAMES = ["=1+1", "<b>bold", "$x_1$", "../a", "王芳 & \\co", "-2"]


@cache
def spoken(speakers=6, words=("one", "two", "six")):
    """Synthetic (token, samples), with roles: four repetitions enrol, two measure and four test."""
    items = synthetic_corpus(speakers=speakers, words=words, sessions=5, repetitions=2)
    return tuple((replace(token, role=ROLE_OF_SESSION[token.session]), samples) for token, samples in items)


def relabelled(items, **labels):
    """Each label is a value, or a function of the token."""
    return [
        (replace(token, **{name: new(token) if callable(new) else new for name, new in labels.items()}), samples)
        for token, samples in items
    ]


def awkwardly_named():
    names = dict(zip(dict.fromkeys(token.speaker for token, _ in spoken()), AWKWARD_NAMES, strict=True))
    return relabelled(spoken(), speaker=lambda token: names[token.speaker], word=lambda token: f"<i>{token.word}$")


def project_of(path, items):
    project = Project(path, create=True)
    project.add(items)
    return project
