"""Translation memories and catalogues: TMX, XLIFF and gettext PO."""
