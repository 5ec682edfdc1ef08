"""Takes the readers' records into a memory."""
