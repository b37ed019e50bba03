"""GloVe: counting pairs, and fitting vectors to the counts."""
