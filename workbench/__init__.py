"""Speaker Workbench: what makes a voice recognisable."""
