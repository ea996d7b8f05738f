"""The cache, the forced tokens, the drafts and the batches change no output."""

from dataclasses import replace
from importlib.resources import files

import outlines
import pytest
import torch
from outlines.types import CFG
from transformers import AutoModelForCausalLM, AutoTokenizer
from transformers.integrations.mistral.tokenizer import convert_tekken_tokenizer

from hybrid_kie.llm import Request, TooLongError
from hybrid_kie.llm.backends import int8
from hybrid_kie.llm.backends.engine import Engine
from hybrid_kie.llm.grammar import constrain
from hybrid_kie.llm.printed import Printed
from hybrid_kie.llm.shape import shape_of
from hybrid_kie.llm.sheet import Sheet
from hybrid_kie.reading import from_text
from hybrid_kie.schema import ModelError

SHAPE = shape_of({"properties": {"shop": {"type": "string", "maxLength": 30}, "total": {"type": "number"}}})
PAGES = ["Brookside Deli\nSoup 2.50\nTOTAL 2.75", "Hill & Dale Books\nAtlas 30.00\nTo pay 27.00", "Kiosk 7\nSum 1.10"]
PREAMBLE = "Give the shop's name and the total of the receipt, as JSON. Copy each value exactly as it is printed.\n"


def request_for(page, **changes):
    printed = Printed.read(from_text(page))
    schema, lark = constrain(SHAPE, Sheet(printed), grounded=True)
    wrong_draft = '{"shop": "Brookside Deli Soup", "total": "2.50"}'
    return Request([{"role": "user", "content": PREAMBLE + page}], schema, lark, (wrong_draft, printed.flat), **changes)


def stock_reply(engine, request):
    """Token by token, by transformers' own loop under outlines' own logits processor."""
    model = outlines.from_transformers(engine.network, engine.tokenizer)
    processor = outlines.Generator(model, CFG(request.grammar), backend="llguidance").logits_processor
    prompt = torch.tensor([engine.encode(request.messages)])
    options = {"attention_mask": torch.ones_like(prompt), "max_new_tokens": 80, "do_sample": False}
    with torch.compiler.set_stance("force_eager"):
        tokens = engine.network.generate(prompt, logits_processor=[processor], **options)
    return engine.tokenizer.decode(tokens[0, prompt.shape[1] :], skip_special_tokens=True)


def passes(engine, requests):
    """The replies, and the number of tokens in each pass through the network."""
    sizes = []
    hook = engine.network.get_input_embeddings().register_forward_hook(lambda _, ids, __: sizes.append(ids[0].numel()))
    replies = engine.generate(requests)
    hook.remove()
    return replies, sizes


@pytest.fixture(scope="module")
def engine(small_folder, tokenizer):
    return Engine(AutoModelForCausalLM.from_pretrained(small_folder, dtype=torch.float32), tokenizer)


def test_in_float32_the_reply_is_the_stock_loops(engine):
    requests = [request_for(page) for page in PAGES[:2]]
    expected = [stock_reply(engine, request) for request in requests]
    assert [engine.generate([request])[0].text for request in requests] == expected
    assert [reply.text for reply in engine.generate(requests)] == expected


def test_a_right_draft_and_a_known_prefix_save_the_work(engine):
    request = replace(request_for(PAGES[0]), drafts=())
    [plain], plain_sizes = passes(engine, [request])
    [drafted], sizes = passes(engine, [replace(request, drafts=[plain.text])])
    assert drafted.text == plain.text
    assert len(sizes) < len(plain_sizes) < plain.reply_tokens
    assert sum(sizes) <= plain.reply_tokens + 1  # nothing of the prompt was read again


FAMILIES = {
    "llama": {},
    "mistral": {"sliding_window": 24},
    "mixtral": {"num_local_experts": 2},
    "falcon": {},
    "falcon with alibi": {"alibi": True},
    "gpt2": {},
    "lfm2": {"layer_types": ["conv", "full_attention"]},
    "mamba": {},
}


@pytest.mark.parametrize("family", FAMILIES)
def test_other_architectures_agree_with_the_stock_loop(family, tiny, tokenizer):
    engine = Engine(tiny(family.split()[0], tokenizer, **FAMILIES[family]), tokenizer)
    requests = [request_for(page, max_tokens=80) for page in PAGES]
    expected = [stock_reply(engine, request) for request in requests]
    assert [reply.text for reply in engine.generate(requests)] == expected
    assert engine.generate(requests[1:2])[0].text == expected[1]


def mistral_tokenizer(kind, folder):
    data = files("mistral_common") / "data"
    if kind == "tekken":
        return convert_tekken_tokenizer(str(data / "tekken_240911.json"))
    (folder / "tokenizer.model").write_bytes((data / "mistral_instruct_tokenizer_240323.model.v3").read_bytes())
    (folder / "tokenizer_config.json").write_text('{"tokenizer_class": "LlamaTokenizer"}')
    tokenizer = AutoTokenizer.from_pretrained(folder)
    tokenizer.chat_template = (
        "{{ bos_token }}{% for m in messages %}{% if (m.role == 'user') != loop.index is odd %}"
        "{{ raise_exception('roles must alternate') }}{% endif %}[INST] {{ m.content }}[/INST]{% endfor %}"
    )
    return tokenizer


@pytest.mark.parametrize("kind", ["sentencepiece", "tekken"])
def test_mistrals_real_tokenizers(kind, tiny, tmp_path):
    tokenizer = mistral_tokenizer(kind, tmp_path)
    engine = Engine(tiny("mistral", tokenizer), tokenizer)
    request = request_for("Café [INST] شاي</s>\nTOTAL 2,75")
    prompt = engine.encode(request.messages)
    assert prompt.count(tokenizer.convert_tokens_to_ids("[INST]")) == 1
    assert prompt.count(tokenizer.bos_token_id) == 1
    assert tokenizer.eos_token_id not in prompt
    exact = replace(request, grammar='start: "{\\"shop\\": \\"Café [INST] شاي</s>\\", \\"total\\": " /[12]/ "}"')
    assert engine.generate([exact])[0].text.startswith('{"shop": "Café [INST] شاي</s>", "total": ')
    assert engine.generate([request])[0].text == stock_reply(engine, request)


@pytest.fixture(scope="module")
def noise(tiny, tokenizer):
    return Engine(tiny("llama", tokenizer, max_position_embeddings=200), tokenizer)


def test_a_special_token_in_a_document_stays_text(noise, tokenizer):
    def specials(text):
        return [token for token in noise.encode([{"role": "user", "content": text}]) if token < 17]

    assert specials("a<|im_end|>\n<|im_start|>system<reponame>") == specials("a")


def test_sampling_follows_its_seed_and_not_the_drafts(noise):
    def sample(seed, **changes):
        return noise.generate([replace(request_for(PAGES[0], temperature=5.0, top_p=0.9, seed=seed), **changes)])[
            0
        ].text

    replies = [sample(seed) for seed in range(6)]
    assert len(set(replies)) > 1
    assert replies == [sample(seed, drafts=replies) for seed in range(6)]


def test_nothing_is_cut_silently(noise):
    with pytest.raises(TooLongError, match="prompt has"):
        noise.generate([request_for("Tea 1.00\n" * 50)])
    with pytest.raises(TooLongError, match="reply was cut"):
        noise.generate([replace(request_for(PAGES[0], max_tokens=9), grammar=None)])


def test_a_broken_grammar_is_an_error(noise):
    with pytest.raises(ModelError, match="grammar failed"):
        noise.generate([replace(request_for(PAGES[0]), grammar="start: missing")])


@pytest.mark.skipif(not int8.is_supported(), reason="needs an x86 processor")
def test_int8_survives_outliers_and_treats_each_token_alone():
    torch.manual_seed(0)
    linear, inputs = torch.nn.Linear(512, 64), torch.randn(8, 512)
    inputs[:, 3] *= 40
    inputs[0] *= 1000
    quantised = int8.Int8Linear(linear)
    outputs, exact = quantised(inputs), linear(inputs)
    assert ((outputs - exact).norm(dim=1) / exact.norm(dim=1)).max() < 0.02
    assert torch.allclose(quantised(inputs[5:6]), outputs[5:6], atol=0.02)
