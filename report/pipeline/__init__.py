"""The build: from a lab, through the worker and the cache, to the files of a report."""
