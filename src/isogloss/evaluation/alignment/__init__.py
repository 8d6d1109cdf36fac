"""Word alignment by nearest neighbours, against links that people drew."""
