"""What figures and pages share: fonts, sizes and vector drawing. Nothing here imports NumPy."""
