"""lab.ipynb: the composed page as Markdown, and code that solves the lab's problems again."""
