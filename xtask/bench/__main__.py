"""Runs the contenders in turn, round after round, on one pinned core."""

import argparse
import os
import pickle
import re
import sys
from collections.abc import Sequence
from importlib.metadata import version
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

from . import blob, page, scaling, sentences
from .command import Tagtone
from .contenders import Contender, Ours, Peer

ROOT = Path(__file__).resolve().parents[2]
RELEASE = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release"

# A slow contender sits out the later rounds once it has had this long.
SECONDS_EACH = 7

BERT_BATCH_PIECES = 512

# Quantisation changes a few answers in a hundred. A wrong graph changes most.
LEAST_AGREEMENT = 0.85


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("cargo xtask bench", description=__doc__)
    parser.add_argument("--model", type=Path, default=ROOT / "models/small.tagtone")
    parser.add_argument("--data", type=Path, default=ROOT / "data", help="what `cargo xtask data` filled")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--quick", action="store_true", help="leave out BERT, the portable kernel and long files")
    parser.add_argument("--write", action="store_true", help="rewrite docs/benchmarks.md and its plot")
    arguments = parser.parse_args()
    if not (arguments.data / "absa/splits").is_dir():
        parser.error(f"{arguments.data} has no absa/splits: run `cargo xtask data --research`")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    return arguments


def start_peers(folder: Path, has_bf16: bool, has_avx2: bool) -> tuple[list[Peer], list[Peer]]:
    """Those that use all that the CPU has, and those that are held to AVX2."""
    onnx = Peer(f"ONNX Runtime {version('onnxruntime')} int8", folder, "onnxruntime").prepare()
    vino = f"OpenVINO {version('openvino')} int8"
    hints = ["f32", "bf16"] if has_bf16 else ["f32"]
    tried = {hint: Peer(f"{vino} and {hint}", folder, "openvino", hint).prepare() for hint in hints}
    hint = min(tried, key=lambda hint: tried[hint].cost)
    # A model for each shape takes minutes to compile, so it takes the settings that were found above.
    size = [tried[hint].batch_pieces]
    fixed = Peer(f"{vino} and {hint}, fixed shapes", folder, "openvino-fixed", hint).prepare(size)
    held = (
        [Peer(f"{vino}, fixed shapes, AVX2", folder, "openvino-fixed", ONEDNN_MAX_CPU_ISA="AVX2")] if has_avx2 else []
    )
    return [onnx, tried[hint], fixed], [peer.prepare(size) for peer in held]


def race(contenders: list[Contender], rounds: int) -> None:
    for number in range(1, rounds + 1):
        print(f"round {number} of {rounds}", file=sys.stderr)
        for contender in contenders:
            if contender.seconds_used < SECONDS_EACH:
                contender.run_round()
    for contender in contenders:
        contender.start_ms = contender.measure_start_ms()


def main(arguments: argparse.Namespace, folder: Path) -> None:
    from .export import export

    tagtone = Tagtone(RELEASE / "tagtone", arguments.model, folder)
    kernels = [kernel for kernel in tagtone.kernels() if not (arguments.quick and kernel == "portable")]
    dimensions, _ = blob.read(arguments.model)
    development, test = (
        sentences.load(
            [arguments.data / f"absa/splits/{name}/{split}.txt" for name in ("laptop14", "rest14")],
            RELEASE / "examples/pieces",
            arguments.model,
            dimensions.window,
        )
        for split in ("dev", "test")
    )
    export(arguments.model, development, folder)
    (folder / "sentences.pickle").write_bytes(pickle.dumps(test))
    texts = folder / "sentences.txt"
    texts.write_text("\n".join(sentence.text for sentence in test))

    cores = sorted(os.sched_getaffinity(0), reverse=True)
    os.sched_setaffinity(0, cores[:1])
    cpu = Path("/proc/cpuinfo").read_text()
    int8, f16 = ([Ours(tagtone, texts, kernel, precision) for kernel in kernels] for precision in ("int8", "f16"))
    avx2 = next((ours for ours in int8 if ours.kernel == "avx2"), None)
    packed = Ours(tagtone.packed(), texts, kernels[0], "int8")
    packed.name += ", from a packed blob"
    peers, held = start_peers(folder, has_bf16="avx512_bf16" in cpu, has_avx2=avx2 is not None)
    for peer in peers:
        if (share := page.agreement(peer, f16[0]) or 0) < LEAST_AGREEMENT:
            sys.exit(f"{peer.name} agrees with Tagtone on only {share:.1%} of the sentences")
    bert = [] if arguments.quick else [Peer(f"BERT-base, PyTorch {version('torch')} f32", folder, "bert")]
    for peer in bert:
        peer.ask("use_batches", BERT_BATCH_PIECES)
    contenders: list[Contender] = [*int8, packed, *peers, *held, *f16, *bert]
    race(contenders, arguments.rounds)

    best, pieces = int8[0], sum(len(sentence.ids) for sentence in test)
    if (best.rounds[0]["sentences"], best.rounds[0]["pieces"]) != (len(test), pieces):
        sys.exit("Tagtone and its peers did not read the same pieces")
    work = dimensions.multiply_adds(pieces, sum(len(sentence.spans) for sentence in test)) / len(test)
    peak = max(figures["int8_peak"] for figures in best.rounds)
    pairs = [pair for group in (int8, f16) for pair in combinations(group, 2)]
    least = min((page.agreement(*pair) or 0 for pair in pairs), default=1)
    others = [
        [
            f"Share of the core's int8 peak ({peak / 1e9:.0f} G multiply-adds a second), in batches",
            f"{work * best.rate('batched') / peak:.0%}",
        ],
        ["Sentences with the same aspects, for the least alike pair of kernels", f"{least:.2%}"],
        *([] if arguments.quick else scaling.measure(tagtone, test, texts, cores)),
    ]
    matches: list[tuple[str, Contender, Sequence[Contender]]] = [
        (f"{best.kernel} against the fastest peer", best, peers),
        (f"{best.kernel} against the fastest that takes any shape", best, peers[:2]),
        ("avx2 against OpenVINO held to AVX2", avx2 or best, held),
        ("a packed blob against the fp16 one that it came from", packed, [best]),
        (f"{best.kernel} against BERT-base", best, bert),
        (f"{best.kernel} against the portable kernel", best, [ours for ours in int8 if ours.kernel == "portable"]),
    ]
    processor = ", ".join(f"{key} {value}" for key, value in re.findall(r"^(cpu family|model)\s*: (.*)", cpu, re.M)[:2])
    name = next(iter(re.findall(r"^model name\s*: (.*)", cpu, re.M)), os.uname().machine)
    results = "\n\n".join(
        [
            f"One core of {name} ({processor}). `{arguments.model.name}` on {len(test):,} sentences "
            f"of {pieces / len(test):.1f} pieces on average.",
            page.figures(contenders, f16[0]),
            page.ratios(matches),
            page.table(["Tagtone int8", ""], others),
        ]
    )
    print(results)
    if arguments.write:
        page.rewrite(ROOT / "docs/benchmarks.md", results)
        page.plot([*int8, *peers, *held, *bert], ROOT / "docs/benchmarks.svg")


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        main(parse_arguments(), Path(temporary))
