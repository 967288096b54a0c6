"""Grading a class: from folders and downloads to an output folder that later runs add to."""
