"""Renderings of a `Result`."""
