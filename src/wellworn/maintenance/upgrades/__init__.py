"""What a migration does to stored rows in Python. `steps` lists the steps in their order."""
