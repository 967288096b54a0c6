"""The code that runs on the student's side of the trust boundary. Nothing it reports is trusted."""
