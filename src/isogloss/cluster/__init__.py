"""Work on a Dask cluster. Text and tables stay on the workers, which talk to one another."""
