"""Making the vectors of documents."""

from collections.abc import Collection, Mapping

from wellworn.store.search.texts import Texts
from wellworn.text.embedding.embedder import Embedder
from wellworn.text.embedding.vectors import blended, quantised


def missing_vectors(
    embedder: Embedder, documents: Collection[Texts], known: Collection[str]
) -> dict[str, bytes]:
    """The packed vector of each of their texts that is not among the known."""
    found: dict[str, bytes] = {}
    for learned in (False, True):
        texts = (text for each in documents if each.learned == learned for text in each.distinct())
        if new := [t for t in dict.fromkeys(texts) if t not in known and t not in found]:
            rows = quantised(embedder.embed(new, batched=learned))
            found |= {text: row.tobytes() for text, row in zip(new, rows, strict=True)}
    return found


def packed(texts: Texts, vectors: Mapping[str, bytes]) -> list[bytes]:
    """The vectors by which a document is found, and those of its details."""
    whole = blended([vectors[text] for text in texts.whole], [*map(len, texts.whole)])
    views = [vectors[texts.title], whole, *(vectors[cue] for cue in texts.cues)]
    return [b"".join(views), b"".join(vectors[line] for line in texts.details)]
