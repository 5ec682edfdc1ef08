"""Reads LoCoMo and LongMemEval into one shape: cases of sessions and questions.

LoCoMo: Maharana et al., 2024, github.com/snap-research/LoCoMo, CC BY-NC 4.0 (locomo10.json).
LongMemEval: Wu et al., 2024, github.com/xiaowu0162/LongMemEval, MIT (longmemeval_s*.json).
The evidence labels are their authors'. A *.jsonl or *.jsonl.gz file has one case a line, already shaped:

    {"name", "sessions": [{"id", "messages": [{"id", "role", "name"?, "content", "at"}]}],
     "questions": [{"text", "at", "kind", "messages": [evidence ids], "sessions": [evidence ids]}]}
"""

import gzip
import hashlib
import json
import re
from datetime import datetime, timedelta, timezone
from pathlib import Path

LOCOMO_KINDS = {1: "multi-hop", 2: "temporal", 3: "open-domain", 4: "single-hop", 5: "adversarial"}


def data_files(path):
    path = Path(path)
    if not path.is_dir():
        return [path]
    return sorted(file for file in path.iterdir() if file.name.endswith((".json", ".jsonl", ".jsonl.gz")))


def read_cases(file):
    with (gzip.open if file.suffix == ".gz" else open)(file, "rt", encoding="utf-8-sig") as stream:
        if ".jsonl" in file.suffixes:
            yield from (json.loads(line) for line in stream if line.strip())
            return
        for record in json.load(stream):
            yield _locomo(record) if "conversation" in record else _longmemeval(record)


def _moment(start, seconds):
    return (start.replace(tzinfo=timezone.utc) + timedelta(seconds=seconds)).isoformat()


def _locomo(record):
    conversation, sessions, session_of = record["conversation"], [], {}
    numbers = sorted(int(key[8:]) for key in conversation if re.fullmatch(r"session_\d+", key))
    for number in numbers:
        start = datetime.strptime(conversation[f"session_{number}_date_time"] + " Z", "%I:%M %p on %d %B, %Y %z")
        messages = []
        for place, turn in enumerate(conversation[f"session_{number}"]):
            caption = f" [photo: {turn['blip_caption']}]" if turn.get("blip_caption") else ""
            message = {"id": turn["dia_id"], "role": "user", "name": turn["speaker"]}
            messages.append(message | {"content": turn["text"] + caption, "at": _moment(start, place)})
            session_of[turn["dia_id"]] = f"s{number}"
        sessions.append({"id": f"s{number}", "messages": messages})
    questions = []
    for qa in record["qa"]:
        # Some labels are malformed, such as "D8:6; D9:17" and "D30:05".
        cited = re.findall(r"D:?(\d+):(\d+)", " ".join(qa.get("evidence", [])))
        evidence = sorted({f"D{int(session)}:{int(turn)}" for session, turn in cited} & session_of.keys())
        if evidence:
            question = {
                "text": qa["question"],
                "at": sessions[-1]["messages"][-1]["at"],
                "messages": evidence,
            }
            question |= {
                "kind": LOCOMO_KINDS[qa["category"]],
                "sessions": sorted({session_of[e] for e in evidence}),
            }
            questions.append(question)
    return {"name": record["sample_id"], "sessions": sessions, "questions": questions}


def _longmemeval(record):
    def time(text):
        return datetime.strptime(re.sub(r" \(\w+\)", "", text) + " Z", "%Y/%m/%d %H:%M %z")

    def hidden(session_id):
        """The published ids say which sessions hold the answer."""
        return hashlib.sha256(session_id.encode()).hexdigest()[:10]

    sessions, evidence = [], []
    haystack = zip(record["haystack_session_ids"], record["haystack_dates"], record["haystack_sessions"], strict=True)
    for session_id, date, turns in haystack:
        messages = []
        for place, turn in enumerate(turns):
            message_id = f"{hidden(session_id)}:{place}"
            messages.append({"id": message_id, "role": turn["role"], "content": turn["content"]})
            messages[-1]["at"] = _moment(time(date), place)
            evidence += [message_id] * bool(turn.get("has_answer"))
        sessions.append({"id": hidden(session_id), "messages": messages})
    question = {
        "text": record["question"],
        "at": _moment(time(record["question_date"]), 0),
        "messages": evidence,
    }
    question |= {
        "kind": record["question_type"],
        "sessions": [hidden(each) for each in record["answer_session_ids"]],
    }
    return {"name": record["question_id"], "sessions": sessions, "questions": [question]}
