"""One peer in a process of its own, which answers each line of standard input with a line of JSON.

Only the peer's model is timed: its input is ready beforehand, and its output is not decoded.
"""

import json
import pickle
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from .sentences import Feed, Sentence, batches, feed

BERT = "google-bert/bert-base-uncased"

# A batch's size, in pieces, is the best of these.
BATCH_PIECES = (128, 256, 512, 1024)

Engine = Callable[[Feed], Any]


def onnx_runtime(folder: Path) -> Engine:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(folder / "int8.onnx", options)
    return lambda inputs: session.run(None, inputs)[0]


def open_vino(folder: Path, precision: str) -> Engine:
    import openvino

    settings = {
        "INFERENCE_NUM_THREADS": 1,
        "NUM_STREAMS": 1,
        "ENABLE_CPU_PINNING": False,
        "INFERENCE_PRECISION_HINT": precision,
    }
    request = openvino.Core().compile_model(folder / "int8.xml", "CPU", settings).create_infer_request()
    return lambda inputs: request.infer(inputs, share_inputs=True, share_outputs=True)[0]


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


def seconds(engine: Engine, feeds: list[Feed]) -> list[float]:
    times = []
    for inputs in feeds:
        start = time.perf_counter()
        engine(inputs)
        times.append(time.perf_counter() - start)
    return times


def reply(value: object) -> None:
    print(json.dumps(value), flush=True)


def serve(folder: Path, name: str, setting: str = "") -> None:
    sentences: list[Sentence] = pickle.loads((folder / "sentences.pickle").read_bytes())
    if name == "bert":
        engine = bert_base(sentences)
    else:
        engine = open_vino(folder, setting) if name == "openvino" else onnx_runtime(folder)
    engine(feed(sentences[:1]))
    reply("ready")

    lengths = [len(sentence.ids) for sentence in sentences]
    singles = [feed([sentence]) for sentence in sentences]
    batched = {
        size: [feed([sentences[index] for index in batch]) for batch in batches(lengths, size)]
        # BERT takes a minute over each size, and its products are large at any of them.
        for size in (BATCH_PIECES[-1:] if name == "bert" else BATCH_PIECES)
    }
    for request in sys.stdin:
        if request.strip() == "aspects":
            reply([sentence.decode(engine(inputs)[0]) for sentence, inputs in zip(sentences, singles, strict=True)])
            continue
        if request.strip() == "tune":
            # The first round of each size lets the engine compile kernels for its shapes.
            cost = {size: min(sum(seconds(engine, feeds)) for _ in range(2)) for size, feeds in batched.items()}
            best = min(cost, key=cost.__getitem__)
            batched = {best: batched[best]}
            reply(best)
            continue
        [feeds] = batched.values()
        latencies = seconds(engine, singles)
        reply(
            {
                "sentences_per_second": {
                    "batched": len(sentences) / sum(seconds(engine, feeds)),
                    "single": len(sentences) / sum(latencies),
                },
                "latency_ms": {"median": 1000 * np.median(latencies), "p99": 1000 * np.percentile(latencies, 99)},
            }
        )


if __name__ == "__main__":
    serve(Path(sys.argv[1]), *sys.argv[2:])
