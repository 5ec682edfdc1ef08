"""Benchmarks and stress runs, through the public API. Run each from the checkout: python -m benchmarks.NAME"""
