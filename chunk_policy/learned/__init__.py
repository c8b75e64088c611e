"""A chunk policy that learns from demonstrations. Only training needs torch."""
