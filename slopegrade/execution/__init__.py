"""Running a notebook in a sandboxed kernel and calling into it. Nothing here knows about checks or points."""
