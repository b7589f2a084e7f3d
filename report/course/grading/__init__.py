"""Marks answers against a class set's keys. It reads numbers, and never runs students' code."""
