"""The stress scenarios. Each takes `place`, the arguments of SQLMemory, and returns its figures and `problems`."""

import multiprocessing

SPAWN = multiprocessing.get_context("spawn")
EVERYTHING = 10_000_000
