"""From Wikipedia's dump files to linked documents."""
