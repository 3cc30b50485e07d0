"""Finding fonts for names in any script."""

from functools import cache

from matplotlib import font_manager, ft2font

BASE_FAMILY = "DejaVu Sans"  # ships with matplotlib


@cache
def _faces() -> list[font_manager.FontEntry]:
    """Upright faces of normal weight: the base family, then sans-serif ones, then the rest."""
    usable = [
        face
        for face in font_manager.fontManager.ttflist
        if face.style == "normal" and face.weight in (400, "normal") and "Last Resort" not in face.name
    ]
    return sorted(usable, key=lambda face: (face.name != BASE_FAMILY, "Sans" not in face.name, face.name))


@cache
def _family_with(character: str) -> str:
    for face in _faces():
        try:
            if ft2font.FT2Font(face.fname).get_char_index(ord(character)):
                return face.name
        except (OSError, RuntimeError):  # removed or damaged since matplotlib listed it
            continue
    return BASE_FAMILY


def families_for(text: str) -> list[str]:
    """Font families that between them have every character that any installed font has."""
    rare = sorted(character for character in set(text) if not character.isascii())
    return list(dict.fromkeys([BASE_FAMILY, *map(_family_with, rare), "sans-serif"]))
