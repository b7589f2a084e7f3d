"""Everything that the report computes. A study turns an Experiment into facts."""
