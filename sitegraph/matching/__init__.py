"""Which page a lost URL now is. Probable fixes and `diff` take the sure matches; a redirect map takes the best.

`sure` applies a few strict rules, quickly. `best` starts from those, and weighs words, text and folder moves.
"""
