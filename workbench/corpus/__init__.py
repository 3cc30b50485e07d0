"""Tokens and their labels, and the files they come from."""
