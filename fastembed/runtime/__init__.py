"""Running work: the machine, threads, progress, random numbers and the training loop."""
