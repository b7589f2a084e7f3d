"""The instructor's own Python. Only a worker imports this, and only if lab.toml names a module."""
