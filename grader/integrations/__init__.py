"""Other tools that Covary works with: Otter, Gradescope and Dask."""
