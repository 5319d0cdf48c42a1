"""Print reference.json: what Hugging Face transformers makes of a few texts."""

import json

import torch
import transformers

SENTENCES = "sentence-transformers/all-MiniLM-L6-v2"
CROSS = "cross-encoder/ms-marco-MiniLM-L6-v2"
TEXTS = [
    "The Core i7-12700K isn't $3.60; it's unaffordable!",
    "Hi.\r\nBye.",
    "a" + " " * 120 + "b",
    "İzmir\uff0c5 €",
    "cafe\u0301 Škoda 東京 한글 ≠ ΟΔΟΣ",
    "two\u00a0AA soft\u00adhyphen \x00 \U0001f600 " + "z" * 101,
    "",
]
PAIR = ["How long does the K2 take to charge?", "The K2 charges in 2 hours over USB-C."]

torch.set_grad_enabled(False)
tokenizer = transformers.AutoTokenizer.from_pretrained(SENTENCES)
encoder = transformers.AutoModel.from_pretrained(SENTENCES)
cross = transformers.AutoModelForSequenceClassification.from_pretrained(CROSS)
texts = []
for text in TEXTS:
    split = tokenizer(text, add_special_tokens=False, return_offsets_mapping=True)
    starts = [len(text[:start].encode()) for start, _ in split["offset_mapping"]]
    texts.append({"text": text, "ids": split["input_ids"], "starts": starts})
mean = encoder(**tokenizer(PAIR[1], return_tensors="pt")).last_hidden_state[0].mean(0)
reference = {
    "transformers": transformers.__version__,
    "texts": texts,
    "pair": PAIR,
    "embedding": [round(x, 5) for x in (mean / mean.norm()).tolist()],
    "logit": cross(**tokenizer(*PAIR, return_tensors="pt")).logits.item(),
}
print(json.dumps(reference))
