"""The features of SQLMemory, one module each. None of them knows which database it is on."""
