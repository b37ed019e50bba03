"""Running work: the machine, threads, progress and random numbers."""
