"""One peer in a process of its own, which answers each line of standard input with a line of JSON.

Only the peer's model is timed: its input is ready beforehand, and its output is not decoded.
"""

import json
import pickle
import sys
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from .sentences import Aspects, Feed, Sentence, batches, feed

BERT = "google-bert/bert-base-uncased"

# One at a time, BERT would take minutes over all the sentences.
BERT_SINGLE_STEP = 8

Engine = Callable[[Feed], Any]


def onnx_runtime(folder: Path) -> Engine:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(folder / "int8.onnx", options)
    return lambda inputs: session.run(None, inputs)[0]


def open_vino(folder: Path, hint: str, fixed_shapes: bool = False) -> Engine:
    """`hint` is the precision of what is not int8. With `fixed_shapes`, each shape gets its own model."""
    import openvino

    core = openvino.Core()
    settings = {
        "INFERENCE_NUM_THREADS": 1,
        "NUM_STREAMS": 1,
        "ENABLE_CPU_PINNING": False,
        "INFERENCE_PRECISION_HINT": hint,
    }
    model = core.read_model(folder / "int8.xml")

    @cache
    def request(shape: tuple[int, ...] | None) -> Any:
        if shape:
            model.reshape({port.any_name: shape for port in model.inputs})
        return core.compile_model(model, "CPU", settings).create_infer_request()

    def infer(inputs: Feed) -> Any:
        shape = inputs["ids"].shape if fixed_shapes else None
        return request(shape).infer(inputs, share_inputs=True, share_outputs=True)[0]

    return infer


def bert_base(sentences: list[Sentence]) -> Engine:
    """Also spells the sentences with BERT's own pieces."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    spelled = AutoTokenizer.from_pretrained(BERT)([sentence.text for sentence in sentences])
    for sentence, ids in zip(sentences, spelled.input_ids, strict=True):
        sentence.ids, sentence.cases, sentence.starts_word = ids, [], []
    model = AutoModel.from_pretrained(BERT, add_pooling_layer=False).eval()
    return lambda inputs: model(torch.from_numpy(inputs["ids"]))


def seconds(engine: Engine, feeds: list[Feed], clock: Callable[[], float] = time.perf_counter) -> list[float]:
    times = []
    for inputs in feeds:
        start = clock()
        engine(inputs)
        times.append(clock() - start)
    return times


class Runner:
    """Each public method answers the request of its name."""

    def __init__(self, folder: Path, name: str, hint: str = "f32") -> None:
        self.sentences: list[Sentence] = pickle.loads((folder / "sentences.pickle").read_bytes())
        engines: dict[str, Callable[[], Engine]] = {
            "onnxruntime": lambda: onnx_runtime(folder),
            "openvino": lambda: open_vino(folder, hint),
            "openvino-fixed": lambda: open_vino(folder, hint, fixed_shapes=True),
            "bert": lambda: bert_base(self.sentences),
        }
        self.engine = engines[name]()
        self.engine(feed(self.sentences[:1]))
        self.single_step = BERT_SINGLE_STEP if name == "bert" else 1

    def use_batches(self, pieces: int) -> None:
        lengths = [len(sentence.ids) for sentence in self.sentences]
        self.batches = [feed([self.sentences[index] for index in batch]) for batch in batches(lengths, pieces)]

    def warm_up(self) -> float:
        """The processor time of a round of batches, after which their kernels are compiled."""
        return sum(seconds(self.engine, self.batches, time.process_time))

    def aspects(self) -> list[Aspects]:
        return [sentence.decode(self.engine(feed([sentence]))[0]) for sentence in self.sentences]

    def round(self) -> dict[str, dict[str, float]]:
        latencies = seconds(self.engine, [feed([sentence]) for sentence in self.sentences[:: self.single_step]])
        return {
            "sentences_per_second": {
                "batched": len(self.sentences) / sum(seconds(self.engine, self.batches)),
                "single": len(latencies) / sum(latencies),
            },
            "latency_ms": {"median": 1000 * median(latencies), "p99": 1000 * quantiles(latencies, n=100)[-1]},
        }


if __name__ == "__main__":
    runner = Runner(Path(sys.argv[1]), *sys.argv[2:])
    print("null", flush=True)
    for line in sys.stdin:
        method, *arguments = json.loads(line)
        print(json.dumps(getattr(runner, method)(*arguments)), flush=True)
