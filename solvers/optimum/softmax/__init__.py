"""What three or more classes add to `fit`. Inside, β is flat and holds all K rows in turn."""
