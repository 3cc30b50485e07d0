"""Importing files: the dialog, its preview and its report."""
