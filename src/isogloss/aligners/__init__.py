"""Word alignment: links, their formats, the aligners and symmetrisation."""
