"""What runs inside a released bundle: finding the work in a repository or a live session, and a Python to grade it."""
