"""Rewritten copies: texts of which one is the other with words swapped or inserted.

docs/internals/similarity.md has the method. `search` runs the steps:

1. Propose (`candidates`): texts that share many sampled word triples are candidates.
2. Align (`compared_text`, `alignment`): word pairs that both texts have are chained into passages.
3. Score (`score`): how much of the texts is aligned without being verbatim, and how many words changed.
4. Judge (`score`): pairs that pass are joined into groups, unless a template explains them.
"""
