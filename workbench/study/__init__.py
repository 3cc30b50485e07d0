"""The engine: feature sets, split, scores, information, weightings and statistics."""
