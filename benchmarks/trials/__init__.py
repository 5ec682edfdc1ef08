"""The parts of benchmarks/speed.py. Each trial yields the rows of its table."""
