"""Other libraries' interfaces over this engine, so that programs written for them run here."""
