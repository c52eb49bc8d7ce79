"""Pages with one body under other trimmings. `search` runs the steps:

1. `prose`: each text's running prose, as sentences, without its name, labels, prices and specifications.
2. `stock_phrases`: the sentences that the site puts on every such page.
3. What is left is the body. Bodies are compared as whole texts are.
"""
