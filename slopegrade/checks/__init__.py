"""Pure comparisons and statistical tests. Nothing here knows about notebooks or pytest."""
