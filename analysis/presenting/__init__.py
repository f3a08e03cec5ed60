"""Shows figures: tables, pages and the report."""
