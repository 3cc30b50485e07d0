"""Speaker models: each trains on frames and scores them."""
