"""Reading labels from paths: `{speaker}/{word}_{take}.wav`."""

import os
import re
import unicodedata

from workbench.core.errors import WorkbenchError
from workbench.corpus.labels import standard_name, standard_value

_PIECE = re.compile(r"(\{[^{}/]*\}|\*\*/|\*+)")
_FIELD = re.compile(r"\{([^:]*[^:\s][^:]*)(?::([1-9]\d{0,2}))?\}")
_SEPARATORS = "_-. "


class Pattern:
    """Matches the end of a path, in either case and with or without its extension.

    `{name}` is a label, `{name:2}` one of two characters, `*` anything within a name and `**/` any folders.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self._pieces = _PIECE.split(unicodedata.normalize("NFC", text.strip()).replace("\\", "/").removeprefix("./"))
        literal = "".join(self._pieces[::2])
        fields = [_FIELD.fullmatch(piece) for piece in self._pieces[1::2] if piece.startswith("{")]
        if "{" in literal or "}" in literal or not all(fields):
            raise WorkbenchError(
                f"The pattern {text} has a stray or empty brace. Write it like {{speaker}}_{{word}}.wav"
            )
        self.names = list(dict.fromkeys(standard_name(field[1]) for field in fields if field))
        separators = re.escape("".join(sign for sign in _SEPARATORS if sign in literal))
        self._plain = self._compile(f"[^/{separators}]+?"), self._compile(f"[^/{separators}]+")
        self._loose = self._compile("[^/]+?"), self._compile("[^/]+")
        self._depth = None if "**/" in self._pieces else literal.count("/") + 1
        self._has_extension = bool(re.search(r"\.(\w+|\*|\{[^{}]*\})$", text.strip()))

    def _compile(self, label: str) -> re.Pattern[str]:
        parts, seen = [], set()
        for piece in self._pieces:
            if field := _FIELD.fullmatch(piece):
                group = f"g{self.names.index(standard_name(field[1]))}"
                body = f"[^/]{{{field[2]}}}" if field[2] else label
                parts.append(f"(?P={group})" if group in seen else f"(?P<{group}>{body})")
                seen.add(group)
            elif piece.startswith("*"):
                parts.append("(?:[^/]+/)*" if piece == "**/" else "[^/]*")
            else:
                parts.append(re.escape(piece))
        return re.compile(f"(?:^|(?<=/)){''.join(parts)}\\Z", re.IGNORECASE)

    def labels(self, path: str) -> dict[str, str]:
        """Raises `WorkbenchError` if the path does not fit, or fits in more ways than one."""
        path = unicodedata.normalize("NFC", path.replace(os.sep, "/"))
        if self._depth:
            path = "/".join(path.split("/")[-self._depth :])
        if not self._has_extension:
            path = re.sub(r"\.\w+$", "", path)
        # Labels that hold no separator are the plain reading, and win over any other.
        for shortest, longest in (self._plain, self._loose):
            if (one := shortest.search(path)) and (other := longest.search(path)):
                for name, first, second in zip(self.names, one.groups(), other.groups(), strict=True):
                    if first != second:
                        raise WorkbenchError(
                            f"the pattern {self.text} is ambiguous here: the {name} could be “{first}” or “{second}”;"
                            f" give a width, as in {{{name}:{len(first)}}}, or use a manifest"
                        )
                return {name: standard_value(name, value) for name, value in zip(self.names, one.groups(), strict=True)}
        raise WorkbenchError(f"does not fit the pattern {self.text}")
