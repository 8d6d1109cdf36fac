"""Pictures of words, links and scores, as SVG or PNG."""
