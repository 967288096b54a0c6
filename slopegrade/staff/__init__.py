"""Pages and summaries of a whole class. They are for staff, so no students' bundle carries them."""
