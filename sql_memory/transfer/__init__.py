"""Takes a namespace out of a database as records, and puts records into one."""
