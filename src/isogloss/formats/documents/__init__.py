"""Documents as people save them, read as headings, paragraphs, list items and table cells."""
