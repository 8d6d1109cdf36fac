"""Neural comparison methods: their networks, and the optimiser that they share."""
