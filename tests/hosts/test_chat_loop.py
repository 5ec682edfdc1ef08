import pytest

from sql_memory import SQLMemory
from tests.conftest import ROOT
from tests.hosts.scripted_model import texts
from tests.support.helpers import column, python


def test_the_example_saves_each_exchange_and_the_next_chat_recalls_it(model, monkeypatch):
    pytest.importorskip("openai")
    monkeypatch.setenv("OPENAI_BASE_URL", f"{model.url}/v1")
    monkeypatch.setenv("OPENAI_API_KEY", "none")
    model.play("Noted.", ("memory_search", {"query": "bike"}), "Teal.")
    for line, answer in (("My bike is teal", "Noted."), ("What colour is my bike?", "Teal.")):
        assert python(ROOT / "examples" / "chat_loop.py", "m", input=f"{line}\n").stdout == f"{answer}\n"
    assert "My bike is teal" in texts(model.requests[1], "user")[0]
    assert "My bike is teal" in texts(model.requests[2], "tool")[0]
    with SQLMemory() as mem:
        assert column(mem.items(kinds="message")) == ["My bike is teal", "Noted.", "What colour is my bike?", "Teal."]
