"""What the methods that learn from monolingual text and a seed dictionary share."""
