"""Sound files, capture and playback."""
