"""Which texts resemble each other, worked out on arrays of shingle hashes.

A shingle is a run of a few words, and a text *holds* its shingles. Two texts are *near* if their Jaccard index,
common shingles ÷ all shingles, reaches the threshold. `compare` runs the steps:

1. Signature (`sketches`): each text's MinHash signature is cut into bands.
2. Buckets (`sketches`): texts that agree on a band are candidates.
3. Cluster (`near_groups`): candidates that are near are joined into groups.
4. Count (`shingle_counts`, `profiles`): how many texts hold each shingle, and what follows for each.
5. Complete (`rare_join`, `prefix_join`): the near pairs that MinHash missed are found, and joined as in step 3.
6. Measure (`near_groups`): each grouped text gets its closest partner.
"""
