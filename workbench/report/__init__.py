"""Descriptions of charts and tables, and their export."""
