"""Reading entries into tokens."""

from workbench.audio.channels import Channel
from workbench.audio.files import Sound, read_sound
from workbench.corpus.entries import Entry


def read_entry(entry: Entry, *, channel: Channel = None) -> Sound:
    """The entry's own stretch and channel of its file; `channel` serves where it names none."""
    return read_sound(entry.path, channel=entry.channel or channel)
