"""Prints the vectors that the model2vec package gives for the texts on stdin.

Each argument is the folder of a model. A missing one is first made, small and
random, in the shape that its name asks for.
"""

import json
import sys
from pathlib import Path

import numpy as np
from model2vec import StaticModel
from tokenizers import AddedToken, Tokenizer, models, normalizers, pre_tokenizers, trainers


def make(folder: Path, texts: list[str]) -> None:
    tokenizer = Tokenizer(models.WordPiece(unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer(lowercase=folder.name != "cased")
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    trainer = trainers.WordPieceTrainer(vocab_size=400, special_tokens=["[PAD]", "[UNK]"], show_progress=False)
    tokenizer.train_from_iterator(texts[:-1], trainer)  # the last text holds unknown letters
    if folder.name == "added":
        tokenizer.add_tokens([AddedToken("err != nil"), AddedToken("snake_case"), AddedToken("e_c", single_word=True)])
    random, size = np.random.default_rng(1), tokenizer.get_vocab_size()
    vectors, weights, mapping = random.normal(size=(size, 22)) * 20, None, None
    if folder.name == "shared":
        vectors, weights, mapping = vectors[:50], random.random(size), random.integers(50, size=size)
    kind = {"half": np.float16, "byte": np.int8}.get(folder.name, np.float32)
    model = StaticModel(vectors.astype(kind), tokenizer, normalize=True, weights=weights, token_mapping=mapping)
    model.save_pretrained(folder)


def main() -> None:
    texts: list[str] = json.load(sys.stdin)
    results = []
    for folder in map(Path, sys.argv[1:]):
        if not folder.exists():
            make(folder, texts)
        results.append(StaticModel.from_pretrained(folder).encode(texts).tolist())
    json.dump(results, sys.stdout)


main()
