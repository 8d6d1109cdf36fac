"""The page on which a reviewer mends sentence pairs and translations."""
