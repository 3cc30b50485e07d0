"""Signal processing: plain functions on arrays."""
