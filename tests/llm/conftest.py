import json
from collections.abc import Sequence

import pytest

from hybrid_kie.llm import Reply, Request, download, load_model

SMALL = "smollm2-135m"


class Scripted:
    """A user's own LanguageModel that says what it is told to, as a server that enforces nothing might."""

    name = "scripted"

    def __init__(self, *answers):
        self.answers, self.requests = list(answers), []

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        return [self._reply(request) for request in requests]

    def _reply(self, request):
        self.requests.append(request)
        answer = self.answers.pop(0) if len(self.answers) > 1 else self.answers[0]
        answer = answer(request) if callable(answer) else answer
        if isinstance(answer, Exception):
            raise answer
        text = answer if isinstance(answer, str) else json.dumps(answer)
        return Reply(text, 10, 5, [0.999] * len(text.encode()))


@pytest.fixture
def scripted():
    return Scripted


@pytest.fixture(scope="session")
def small_folder():
    return download(SMALL)


@pytest.fixture(scope="session")
def small():
    return load_model(SMALL)


@pytest.fixture(scope="session")
def tokenizer(small_folder):
    from transformers import AutoTokenizer

    return AutoTokenizer.from_pretrained(small_folder)


@pytest.fixture(scope="session")
def tiny():
    """Makes a network of any architecture with a few random weights."""
    import torch
    from transformers import AutoConfig, AutoModelForCausalLM

    def make(family, tokenizer, **changes):
        sizes = {"hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 4, "initializer_range": 0.3}
        if family not in ("falcon", "gpt2", "mamba"):
            sizes |= {"intermediate_size": 128, "num_key_value_heads": 2}
        ends = dict.fromkeys(("bos_token_id", "eos_token_id", "pad_token_id"), tokenizer.eos_token_id)
        torch.manual_seed(0)
        config = AutoConfig.for_model(family, vocab_size=len(tokenizer), **ends, **sizes | changes)
        return AutoModelForCausalLM.from_config(config, dtype=torch.float32).eval()

    return make


@pytest.fixture
def receipt_text():
    return (
        "Brookside Deli\n4 Mill Street\nBath BA1 2QT\nTable 12\n25/03/2026 12:40\n"
        "Heinz Soup 400g  2.50\nRye bread  3.10\nTOTAL  5.60\nCASH  10.00\nCHANGE  4.40"
    )
