"""Print reference.json: the shipped reviewer's log-odds in PyTorch. Run it from training/."""

import json
from pathlib import Path

from protege_training import hub, reviewer
from protege_training.answerability import REPO, REVISION, Example
from tokenizers import Tokenizer

WEIGHTS = Path("../internal/weights")
READINGS = [
    ("gap: The K2 charges in [90] minutes.", ""),
    ("true: The other one [is | is not] a great choice.", ""),
    ("How long is the warranty?", "Send the speaker back within [30 days]."),
]

model = reviewer.start(WEIGHTS / "answerability/adapter.safetensors").requires_grad_(False)
model.load_adapter(WEIGHTS / "quiz/reviewer.safetensors")
tokenizer = Tokenizer.from_file(str(hub.download(REPO, REVISION, "tokenizer.json")))
rows = []
for item, answer in READINGS:
    tokens = tokenizer.encode(item, f"Kelo K2 | Battery | {answer}")
    odds = model([Example(tokens.ids, tokens.type_ids)])[0, 0].item()
    rows.append({"item": item, "topic": "Kelo K2 > Battery", "answer": answer, "odds": odds})
print(json.dumps(rows))
