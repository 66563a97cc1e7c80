"""Charts and tables with their words, for the pages and the reports alike."""
