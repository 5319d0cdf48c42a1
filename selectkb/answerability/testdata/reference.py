"""Print reference.json: the shipped adapter's logits in PyTorch. Run it from training/."""

import json
from pathlib import Path

from protege_training import hub
from protege_training.answerability import REPO, REVISION, Checker, Example
from tokenizers import Tokenizer

QUOTE = {"title": "Kelo K2 speaker", "heading": "Battery", "answer": "It charges in 2 hours."}
QUESTIONS = ["How long does the Kelo K2 take to charge?", "What colours does the Kelo K2 come in?"]

model = Checker().requires_grad_(False)
model.load_adapter(Path("../internal/weights/answerability/adapter.safetensors"))
tokenizer = Tokenizer.from_file(str(hub.download(REPO, REVISION, "tokenizer.json")))
rows = []
for question in QUESTIONS:
    tokens = tokenizer.encode(question, " | ".join(QUOTE.values()))
    logits = model([Example(tokens.ids, tokens.type_ids)])[0].tolist()
    rows.append({"question": question, **QUOTE, "logits": [round(x, 4) for x in logits]})
print(json.dumps(rows))
