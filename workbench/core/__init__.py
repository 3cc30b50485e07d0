"""What every layer needs: errors, array types, kernels, progress and the thread pool."""
