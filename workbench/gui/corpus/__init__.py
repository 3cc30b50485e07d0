"""The panel on the left: speakers, tokens and problems, and the editing of them."""
