"""What goes to disk: the cache, output folders and spreadsheets."""
