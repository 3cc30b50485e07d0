"""The Information pane: what makes each voice recognisable."""
