"""A simulated class, for `covary demo`, the tests and the benchmarks."""
