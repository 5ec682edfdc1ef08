"""Two other embedders. Any function from a list of texts to a list of vectors will do.

SQLMemory(embedder=sentence_transformer("sentence-transformers/all-MiniLM-L12-v2"))
SQLMemory(embedder=openai_compatible("http://127.0.0.1:11434/v1", "nomic-embed-text"))  # Ollama
"""

import json
import urllib.request


def sentence_transformer(name):
    """Needs: pip install sentence-transformers"""
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(name)

    def embed(texts):
        return model.encode(texts)

    embed.model_name = name
    return embed


def openai_compatible(base_url, model, api_key="none"):
    def embed(texts):
        request = urllib.request.Request(
            f"{base_url}/embeddings",
            json.dumps({"model": model, "input": texts}).encode(),
            {"Content-Type": "application/json", "Authorization": f"Bearer {api_key}"},
        )
        with urllib.request.urlopen(request, timeout=60) as reply:
            return [row["embedding"] for row in sorted(json.load(reply)["data"], key=lambda row: row["index"])]

    embed.model_name = model
    return embed
