"""The precision of `mine(extract=True)` on conversations that its rules were not tuned on.

    python -m benchmarks.extraction DATA

DATA is LoCoMo and LongMemEval (see datasets.py). Sessions are split in two by a hash, and the rules were tuned on
the other half. The labels in extraction_labels.json are model-labelled, by the model that wrote the rules, and are
keyed by a hash of the type and the sentence. A sentence is right if it states a thing of its type, is the speaker's
own and not part of a story, a draft or pasted text, and makes sense without the conversation.
"""

import argparse
import hashlib
import json
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.datasets import data_files, read_cases
from sql_memory import SQLMemory

LABELS = Path(__file__).with_name("extraction_labels.json")


def held_out(data):
    sessions = (session for file in data_files(data) for case in read_cases(file) for session in case["sessions"])
    return [
        {"messages": session["messages"]}
        for session in sessions
        if session["messages"] and hashlib.sha256(session["messages"][0]["content"].encode()).digest()[0] % 2
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    labels, found, right = json.loads(LABELS.read_text()), Counter(), Counter()
    with tempfile.TemporaryDirectory() as folder, SQLMemory(path=":memory:", embedder=None) as memory:
        export = Path(folder, "sessions.json")
        export.write_text(json.dumps(held_out(parser.parse_args().data)))
        report = memory.mine(export, extract=True)
        extracted = memory.items(tags="extracted", limit=report["extracted"])
    for item in extracted:
        kind = item["tags"].partition(",")[2]
        key = hashlib.sha256(f"{kind} {item['content']}".encode()).hexdigest()[:10]
        if key not in labels["right"] + labels["wrong"]:
            print("no label, so counted as wrong:", key, kind, item["content"])
        found.update([kind, "all"])
        right.update([kind, "all"] * (key in labels["right"]))
    print(f"{report['extracted']} memories from {report['messages']:,} messages")
    for kind, count in found.most_common():
        print(f"{kind:11} {right[kind]:4} of {count:4}  {right[kind] / count:.2f}")


if __name__ == "__main__":
    main()
