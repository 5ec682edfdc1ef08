"""Any number of messages made of real sentences, and an embedder that is quick enough for a million of them."""

import random
import re
from datetime import datetime, timedelta, timezone

from benchmarks.datasets import data_files, read_cases

SESSION_LENGTH = 500
START = datetime(2022, 1, 1, tzinfo=timezone.utc)
_BETWEEN_MESSAGES = timedelta(minutes=1)


class Corpus:
    """Each message is two of the data's sentences, drawn at random, and is said by one of its speakers.

    The vocabulary never grows, so every word is a hundred times as frequent in a hundred times the messages.
    """

    def __init__(self, path):
        cases = [case for file in data_files(path) for case in read_cases(file)]
        turns = [message for case in cases for session in case["sessions"] for message in session["messages"]]
        pieces = (piece for turn in turns for piece in re.split(r"(?<=[.!?])\s+|\n", turn["content"]))
        self.sentences = sorted({piece.strip() for piece in pieces if 20 <= len(piece.strip()) <= 300})
        self.speakers = sorted({turn.get("name", "") for turn in turns})
        self.questions = [question["text"] for case in cases for question in case["questions"]]

    def session(self, number, draw=0):
        """Each `draw` gives other messages at the same times."""
        chance = random.Random(number + (draw << 32))
        pair = chance.choices(self.speakers, k=2)
        return [
            {
                "role": "user",
                "name": pair[place % 2],
                "content": "\n".join(chance.sample(self.sentences, 2)),
                "at": START + (number * SESSION_LENGTH + place) * _BETWEEN_MESSAGES,
            }
            for place in range(SESSION_LENGTH)
        ]


class SummingEmbedder:
    """A message's vector is the sum of the model's vectors of its sentences. Any other text goes to the model."""

    model_name = "sums of sentences"

    def __init__(self, model, sentences, file):
        import numpy as np

        if not file.exists():
            vectors = np.asarray(model(sentences))
            np.save(file, vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9))
        self.model = model
        self.known = dict(zip(sentences, np.load(file), strict=True))

    def __call__(self, texts):
        return [self._vector(text) for text in texts]

    def _vector(self, text):
        first, _, second = text.partition("\n")
        if first in self.known and second in self.known:
            return self.known[first] + self.known[second]
        return self.model([text])[0]
