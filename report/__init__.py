"""The logitlab report generator: from a table and a lab.toml to HTML and PDF."""

__version__ = "0.2.0"
FORMATS = ("html", "pdf")
