"""A generated town with known labels. Shares no projection code with the engine."""
