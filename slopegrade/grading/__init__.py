"""Running the checks against a submission, and scoring them. `grader.Grader` is the way in."""
