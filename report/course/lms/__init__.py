"""Moodle's and Canvas's files. Every assumption about their shapes is in this package."""
