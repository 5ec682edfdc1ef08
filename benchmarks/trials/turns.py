"""The text that the trials store and ask about."""

import itertools
import random
from typing import NamedTuple

from benchmarks.datasets import data_files, read_cases


class Turn(NamedTuple):
    key: str
    conversation: str
    session: str
    message: dict

    @property
    def text(self):
        return f"{self.message.get('name', self.message['role'])}: {self.message['content']}"


class Conversations:
    def __init__(self, path):
        self._cases = [case for file in data_files(path) for case in read_cases(file)]
        self.size = sum(len(session["messages"]) for case in self._cases for session in case["sessions"])
        if not self.size:
            raise SystemExit(f"{path} has no conversations.")

    def turns(self, count):
        """Where the data has too few, its conversations come again under new names."""
        return list(itertools.islice(self._endless(), count))

    def questions(self, count):
        asked = [question["text"] for case in self._cases for question in case["questions"]]
        return random.Random(1).sample(asked, min(count, len(asked)))

    def _endless(self):
        for copy in itertools.count(1):
            for case in self._cases:
                name = f"{case['name']}-{copy}"
                for session in case["sessions"]:
                    for message in session["messages"]:
                        fields = {field: value for field, value in message.items() if field != "id"}
                        yield Turn(f"{name}_{message['id']}", name, f"{name}-{session['id']}", fields)
