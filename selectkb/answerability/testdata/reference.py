"""Print reference.json: the shipped adapter's logits in PyTorch. Run it from training/."""

import json

import torch
from protege_training import hub
from protege_training.answerability import REPO, REVISION, Checker
from safetensors.torch import load_file
from tokenizers import Tokenizer

QUOTE = {"title": "Kelo K2 speaker", "heading": "Battery", "answer": "It charges in 2 hours."}
QUESTIONS = ["How long does the Kelo K2 take to charge?", "What colours does the Kelo K2 come in?"]

model = Checker().requires_grad_(False)
model.load_adapter(load_file("../internal/weights/answerability/adapter.safetensors"))
tokenizer = Tokenizer.from_file(str(hub.download(REPO, REVISION, "tokenizer.json")))
rows = []
for question in QUESTIONS:
    tokens = tokenizer.encode(question, " | ".join(QUOTE.values()))
    logits = model(torch.tensor([tokens.ids]), torch.tensor([tokens.type_ids]))[0].tolist()
    rows.append({"question": question, **QUOTE, "logits": [round(x, 4) for x in logits]})
print(json.dumps(rows))
