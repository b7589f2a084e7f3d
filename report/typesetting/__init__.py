"""From templates and facts to HTML and PDF. Nothing here imports NumPy."""
