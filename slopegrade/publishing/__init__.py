"""Writing what leaves the staff: bundles for students and platforms, solution notebooks, and new courses."""
