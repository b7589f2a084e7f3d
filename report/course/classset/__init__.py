"""A class set: each student's own data, worksheet and starter notebook, and its answer key."""
