"""Reading notebooks, and what can be learnt from their code without running it."""
