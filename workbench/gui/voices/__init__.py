"""The Voices pane, and measuring files into a table."""
