"""The base of everything that a recipe can set."""

from typing import Annotated

from msgspec import Meta, Struct

Seed = Annotated[int, Meta(ge=0, lt=2**31, title="Seed", description="The same seed gives the same result.")]


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, tag_field="kind"):
    """Fields carry their limits, title and description in `Meta`, from which the window builds its forms.

    A subclass names its `tag` and repeats `frozen=True, kw_only=True`.
    """

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def title(self) -> str:
        return title_of(type(self))


def title_of(kind: type[Settings]) -> str:
    """The first line of its docstring."""
    return (kind.__doc__ or kind.__name__).splitlines()[0].rstrip(".")
