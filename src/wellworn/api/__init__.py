"""The public API. Each operation checks its arguments, opens a transaction and calls a lower layer.

`memory` and `asynchronous` are the way in, and each of their groups (`procedures`, `facts`, …) has
a module. `compiling`, `demonstrations` and `guide` are the exported graph functions. `guiding`,
`opening` and `lookup` serve the interfaces.
"""
