"""The rules that procedures, fixes and rules share, as pure functions. `api` and `store` call them.

| Module | Decides |
|---|---|
| `lifecycle` | what learning, editing, retiring and staleness do to a lesson; which id it keeps |
| `content` | which part of it can be edited, and its versions |
| `harm`, `holding` | which of its steps could do harm; when it is held, and what a release covers |
| `trust`, `fallback` | what its ratings say of it, and of its versions |
| `typed_steps`, `references` | what a step in words runs; which files a lesson needs |
| `forbidding`, `rule_wording` | which command lines a rule forbids; how a rule reads |
| `fixes` | which failures a fix answers, and how it reads |
"""
