"""Everything that the report computes. A study turns an Experiment into plain JSON facts.

Each name is a module here with `study(experiment) -> Findings`. Every build runs `core`; the
others run only when a template reads the variable of their name.
"""

STUDIES = ("core", "methods", "model", "pitfalls")
