"""Operations on a project's memory as a whole.

- `forgetting` and `retention` choose what goes, `erasing` erases it, and `quotations` finds where
  else its words stand.
- `transfer` exports and imports, `copying` copies a store, and `moving` renames a project.
- `tidying` merges and retires lessons, and `upgrades` migrates what an earlier release stored.
"""
