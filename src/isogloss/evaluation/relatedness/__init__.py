"""Word relatedness: rated pairs, and how well cosines agree with them."""
