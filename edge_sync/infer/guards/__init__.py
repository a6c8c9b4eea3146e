"""What a function demands of the data that it is given, read from the checks by which it refuses.

`paths` goes through the statements, `conditions` says what each test shows, `sources` finds what a
tested expression stands for, and `demands` is what they add up.
"""
