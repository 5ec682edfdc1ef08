"""Every operation, in T-SQL that all backends share. One module for each feature."""
