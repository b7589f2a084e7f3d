"""HTML to PDF, by WeasyPrint. Everything that reaches into its private parts is here."""
