"""Questions about fitted topics: their scores, tables, effects and plots."""
