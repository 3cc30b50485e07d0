"""Charts of the sound itself: one token along time, its spectra, and several tokens compared."""
