"""A chat that remembers: it recalls before each answer, lets the model use the tools, and saves every exchange.

    pip install openai
    python examples/chat_loop.py MODEL

The OpenAI client reads OPENAI_API_KEY, and OPENAI_BASE_URL for a local server such as Ollama.
"""

import sys
import uuid

from openai import OpenAI

from sql_memory import get_memory
from sql_memory.hosts import INSTRUCTIONS, Toolbox

MOST_STEPS = 8


def answer(client, model, toolbox, messages):
    for _ in range(MOST_STEPS):
        completion = client.chat.completions.create(model=model, messages=messages, tools=toolbox.openai_chat())
        said = completion.choices[0].message
        if not said.tool_calls:
            return said.content or ""
        messages = [*messages, said]
        for call in said.tool_calls:
            reply = toolbox.call(call.function.name, call.function.arguments)
            messages.append({"role": "tool", "tool_call_id": call.id, "content": reply.text})
    return f"(No answer after {MOST_STEPS} rounds of tool calls.)"


def chat(model):
    client, mem, session = OpenAI(), get_memory(), f"chat:{uuid.uuid4()}"
    toolbox = Toolbox(mem)
    history = [{"role": "system", "content": INSTRUCTIONS}]
    for question in filter(None, map(str.strip, sys.stdin)):
        # The block goes with this question only, so that blocks do not pile up in the history.
        recalled = mem.context(question, exclude_session=session)
        asked = {"role": "user", "content": f"{recalled}\n\n{question}".strip()}
        text = answer(client, model, toolbox, [*history, asked])
        print(text, flush=True)
        history += [{"role": "user", "content": question}, {"role": "assistant", "content": text}]
        if mem.settings.auto_save:
            mem.save_exchange(question, text, session=session)  # Returns at once.
    mem.flush()


if __name__ == "__main__":
    chat(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)
