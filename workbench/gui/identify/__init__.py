"""The Identify pane: who is speaking, verification, and the channel check."""
