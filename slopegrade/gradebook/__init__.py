"""From hand-ins, results and the staff's sheets to each student's grades."""
