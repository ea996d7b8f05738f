"""Load a model's weights in the precision, and on the device, that suit this machine."""

from typing import Any

import torch
from accelerate.utils import get_max_memory
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer, BitsAndBytesConfig
from transformers.utils import logging as transformers_logging

from hybrid_kie.llm.backends import int8
from hybrid_kie.llm.backends.hub import download, weights_size
from hybrid_kie.llm.settings import Quantisation
from hybrid_kie.schema import ModelError

SAVE_MEMORY = "try quantisation 4bit, a smaller model, or a server"
_INT8_FAMILIES = ("llama", "mistral", "falcon", "qwen2", "qwen3")  # whose linear layers are only ever called
_SHARE_OF_16_BITS = {"int8": 0.65, "8bit": 0.6, "4bit": 0.35}


def load_weights(name: str, quantisation: Quantisation, device: str, trust_remote_code: bool) -> tuple[Any, Any]:
    """The network and its tokenizer."""
    on_processor = device == "cpu" or (device == "auto" and not torch.accelerator.is_available())
    int8_runs = on_processor and int8.is_supported()
    if quantisation == "int8" and not int8_runs:
        raise ModelError("quantisation int8 runs only on an x86 processor; use 8bit or none")
    # Without its own instructions, a processor is several times slower in bfloat16 than in float32.
    native_bf16 = any(torch.cpu.get_capabilities().get(flag) for flag in ("avx512_bf16", "amx_bf16", "bf16"))
    dtype = "auto" if not on_processor else torch.bfloat16 if native_bf16 else torch.float32

    def require_memory(size: int) -> None:
        likely = "int8" if quantisation == "auto" and int8_runs else quantisation
        needed = size * _SHARE_OF_16_BITS.get(likely, 2 if dtype == torch.float32 else 1)
        if needed > (free := sum(get_max_memory().values())):
            raise ModelError(
                f"{name} needs {needed / 1e9:.1f} GB of memory, {free / 1e9:.1f} GB are free: {SAVE_MEMORY}"
            )

    folder = download(name, trust_remote_code=trust_remote_code, before=require_memory)
    options: dict[str, Any] = {"local_files_only": True, "trust_remote_code": trust_remote_code}
    transformers_logging.disable_progress_bar()
    try:
        config = AutoConfig.from_pretrained(folder, **options)
        if quantisation == "auto":
            suits = config.model_type in _INT8_FAMILIES and not hasattr(config, "quantization_config")
            quantisation = "int8" if int8_runs and suits else "none"
        require_memory(weights_size(folder))
        tokenizer = AutoTokenizer.from_pretrained(folder, mistral_format=False, **options)
        if quantisation in ("8bit", "4bit"):
            options["quantization_config"] = _bitsandbytes(quantisation, torch.bfloat16 if dtype == "auto" else dtype)
        network = AutoModelForCausalLM.from_pretrained(
            folder,
            dtype="auto" if quantisation == "int8" else dtype,
            device_map="cpu" if on_processor else device,
            **options,
        )
        return int8.quantise(network) if quantisation == "int8" else network, tokenizer
    except (MemoryError, torch.OutOfMemoryError) as error:
        raise ModelError(f"too little memory for {name}: {SAVE_MEMORY}") from error
    except Exception as error:  # a bad folder or device surfaces as almost any type
        raise ModelError(f"cannot load the model {name}: {error}") from error


def _bitsandbytes(quantisation: Quantisation, dtype: Any) -> BitsAndBytesConfig:
    if quantisation == "8bit":
        return BitsAndBytesConfig(load_in_8bit=True)
    return BitsAndBytesConfig(load_in_4bit=True, bnb_4bit_quant_type="nf4", bnb_4bit_compute_dtype=dtype)
