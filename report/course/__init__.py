"""Class sets and their grading."""
