"""The recall benchmark reads the data sets' published shapes, and scores as it says."""

import json
from pathlib import Path

from benchmarks import recall

LOCOMO = {
    "sample_id": "one",
    "conversation": {
        "session_1_date_time": "1:56 pm on 8 May, 2023",
        "session_1": [{"speaker": "Ana", "dia_id": "D1:1", "text": "Look!", "blip_caption": "a teal kayak"}],
        "session_2_date_time": "9:05 am on 1 June, 2023",
        "session_2": [{"speaker": "Ben", "dia_id": "D2:1", "text": "I bake bread"}],
        "session_3_date_time": "9:05 am on 2 June, 2023",
    },
    "qa": [
        {"question": "What colour is the kayak?", "evidence": ["D1:01; D2:1", "D9:9"], "category": 1},
        {"question": "Has no evidence", "evidence": [], "category": 5},
    ],
}
LONGMEMEVAL = {
    "question_id": "one",
    "question_type": "single-session-user",
    "question": "What do I bake?",
    "question_date": "2023/05/30 (Tue) 10:18",
    "answer_session_ids": ["answer_1"],
    "haystack_session_ids": ["other", "answer_1"],
    "haystack_dates": ["2023/05/20 (Sat) 07:47", "2023/05/21 (Sun) 07:47"],
    "haystack_sessions": [
        [{"role": "user", "content": "Hello"}],
        [{"role": "user", "content": "I bake bread", "has_answer": True}],
    ],
}


def test_both_published_shapes_are_scored(capsys):
    Path("a.json").write_text(json.dumps([LOCOMO]))
    Path("b.json").write_text(json.dumps([LONGMEMEVAL]))
    recall.main([".", "--words-only"])
    rows = [line.split(" | ")[1:5] for line in capsys.readouterr().out.splitlines() if line.startswith("| words only")]
    assert rows == [["1", "50.0", "100.0", "0.0"], ["1", "100.0", "100.0", "100.0"]]
