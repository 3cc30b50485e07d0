"""The Inspect pane: one token along time with its spectra, or several compared."""
