"""Tokens, found by the hash of their secret. They belong to the store, and to no project."""

from wellworn.model.codec import from_json, to_json
from wellworn.model.token import Token
from wellworn.store.dialect import Transaction


def add(tx: Transaction, digest: str, token: Token) -> bool:
    """False if its name is taken."""
    sql = "INSERT INTO tokens VALUES (?, ?, ?) ON CONFLICT DO NOTHING"
    return bool(tx.run(sql, [token.name, digest, to_json(token)]))


def update(tx: Transaction, token: Token) -> None:
    tx.run("UPDATE tokens SET body = ? WHERE name = ?", [to_json(token), token.name])


def with_digest(tx: Transaction, digest: str) -> Token | None:
    row = tx.row("SELECT body FROM tokens WHERE digest = ?", [digest])
    return _token(row[0]) if row else None


def every(tx: Transaction) -> dict[str, Token]:
    """By digest, in the order of their names."""
    rows = tx.rows("SELECT digest, body FROM tokens ORDER BY name")
    return {digest: _token(body) for digest, body in rows}


def _token(body: str) -> Token:
    return from_json(Token, body, "a stored token")
