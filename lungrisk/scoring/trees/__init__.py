"""The tree stack as arrays: its predictions and exact explanations, with no training library."""
