"""Proving that a course is fair before it is handed out."""
