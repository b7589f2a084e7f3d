"""Facts to SVG."""
