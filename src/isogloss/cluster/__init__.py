"""The executor on Dask. Text, links and counts are futures, and only skip-gram needs actors."""
