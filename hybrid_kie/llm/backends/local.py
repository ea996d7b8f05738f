"""A model in this process. Nothing heavy is imported until it is first needed."""

import threading
from collections.abc import Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING

from hybrid_kie.llm.backends.hub import INSTALL_HINT
from hybrid_kie.llm.protocol import Reply, Request
from hybrid_kie.llm.settings import Quantisation
from hybrid_kie.schema import ModelError

if TYPE_CHECKING:
    from hybrid_kie.llm.backends.engine import Engine


class LocalModel:
    def __init__(self, name: str, quantisation: Quantisation, device: str, trust_remote_code: bool) -> None:
        self.name = name
        self._options = (quantisation, device, trust_remote_code)
        self._engine: Engine | None = None
        self._lock = threading.RLock()

    def load(self) -> "Engine":
        with self._lock:
            if self._engine is None:
                if not all(map(find_spec, ("torch", "transformers", "accelerate", "outlines", "llguidance"))):
                    raise ModelError(INSTALL_HINT)
                from hybrid_kie.llm.backends.engine import Engine
                from hybrid_kie.llm.backends.weights import load_weights

                self._engine = Engine(*load_weights(self.name, *self._options))
            return self._engine

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        with self._lock:
            return self.load().generate(requests)
