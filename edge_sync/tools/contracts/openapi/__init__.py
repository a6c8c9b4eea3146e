"""An OpenAPI 3 file in the repository, as the contract of a back end whose code we do not read.

`documents` finds and parses the files, `operations` lists what one describes, and `matching` says
which of them may speak for a request.
"""
