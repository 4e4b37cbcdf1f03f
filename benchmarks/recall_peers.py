"""mem0 and LangGraph's stores, given wellworn's own model. Each returns its search function."""

import os
import sqlite3

os.environ |= {"MEM0_TELEMETRY": "False", "LANGSMITH_TRACING": "false"}

DIMENSIONS = 384


class Switch:
    """Cached vectors while a peer is filled, and the real model once it is asked."""

    def __init__(self, vectors):
        self.encode = vectors

    def __call__(self, texts):
        return [vector.tolist() for vector in self.encode(list(texts))]


def mem0(folder, texts, embed):
    os.environ["MEM0_DIR"] = str(folder)
    from mem0 import Memory

    class Embedder:
        def embed(self, text, memory_action=None):
            return embed([text])[0]

        def embed_batch(self, texts, memory_action=None):
            return embed(texts)

    # The two clients are built and never called: the embedder is replaced, and nothing is inferred.
    unused = {"provider": "openai", "config": {"api_key": "unused"}}
    qdrant = {"path": str(folder / "qdrant"), "embedding_model_dims": DIMENSIONS}
    memory = Memory.from_config(
        {
            "vector_store": {"provider": "qdrant", "config": qdrant},
            "history_db_path": str(folder / "history.db"),
            "embedder": unused,
            "llm": unused,
        }
    )
    memory.embedding_model = Embedder()
    memory.add([{"role": "user", "content": text} for text in texts], user_id="u", infer=False)
    return lambda query: memory.search(query, filters={"user_id": "u"}, top_k=3)


def _filled(store, texts):
    from langgraph.store.base import PutOp

    for start in range(0, len(texts), 200):
        numbered = enumerate(texts[start : start + 200], start)
        store.batch([PutOp(("procedures",), str(n), {"text": text}) for n, text in numbered])
    return lambda query: store.search(("procedures",), query=query, limit=3)


def langgraph_sqlite(folder, texts, embed):
    from langgraph.store.sqlite import SqliteStore

    connection = sqlite3.connect(folder / "store.db", check_same_thread=False, isolation_level=None)
    index = {"dims": DIMENSIONS, "embed": embed, "text_fields": ["text"]}
    store = SqliteStore(connection, index=index)
    store.setup()
    return _filled(store, texts)


def langgraph_memory(folder, texts, embed):
    from langgraph.store.memory import InMemoryStore

    index = {"dims": DIMENSIONS, "embed": embed, "fields": ["text"]}
    return _filled(InMemoryStore(index=index), list(dict.fromkeys(texts)))


PEERS = {"mem0": mem0, "LangGraph SqliteStore": langgraph_sqlite}
PEERS["LangGraph InMemoryStore"] = langgraph_memory
