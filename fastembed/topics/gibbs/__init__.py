"""LDA by collapsed Gibbs sampling."""
