"""Ways to learn a Space, one file each."""
