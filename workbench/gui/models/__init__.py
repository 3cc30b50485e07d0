"""The Models pane: settings, the split, runs and sweeps."""
