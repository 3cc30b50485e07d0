"""The HDF5 project file."""
