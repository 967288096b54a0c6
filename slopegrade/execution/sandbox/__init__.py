"""Confining the calling process to the Python installation and its own folder (see docs/security.md)."""
