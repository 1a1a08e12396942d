"""Times a training step in Mesolith and in its peers, side by side, and prints milliseconds.

Each peer gets the same section, weights, points, precision and threads, and must first give the same
gradient. All wait for the device equally seldom. JAX also runs those steps as one `lax.scan`, and on a
GPU PyTorch replays each whole step as a CUDA graph. Peers that are not installed are left out.
"""

import argparse
import functools
import importlib.util
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from step_peers import FEATURES, Array, Autograd, Taylor

# Takes so many steps, and waits for them.
Steps = Callable[[int], object]


def check(gradient: list[Array], expected: list[Array]) -> None:
    for found, wanted in zip(gradient, expected, strict=True):
        if not float(((found - wanted) ** 2).sum()) <= 1e-5 * float((wanted**2).sum()):
            raise SystemExit("A peer's gradient differs, so it is not taking the same step.")


def torch_model(kind: type[Taylor], folder: Path, paper: bool, device: str) -> Any:
    model = kind(folder, paper, torch, lambda array: torch.tensor(array, device=device), torch.Tensor.detach)
    model.parameters = [torch.nn.Parameter(part) for part in model.parameters]
    rows, columns, values = (torch.tensor(part, device=device) for part in model.expansion)
    model.expand = lambda coefficients: coefficients.new_zeros((model.node_count, FEATURES)).index_add(
        0, rows, values[:, None] * coefficients.index_select(0, columns)
    )
    return model


def graph_of(step: Callable[[], None]) -> Callable[[], None]:
    # PyTorch must have taken the step on a side stream before it can record it.
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        for _ in range(3):
            step()
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        step()
    return graph.replay


def repeated(step: Callable[[], object], model: Taylor) -> Steps:
    def steps(count: int) -> object:
        for _ in range(count):
            step()
        return model.parameters[1][0].item()

    return steps


def torch_step(model: Taylor, loss: Callable[[list[Array]], Array]) -> Steps:
    check(list(torch.autograd.grad(loss(model.parameters), model.parameters)), model.expected)
    on_gpu = model.parameters[0].is_cuda
    optimiser = torch.optim.Adam(model.parameters, lr=1e-3, fused=True, capturable=on_gpu)

    def step() -> None:
        optimiser.zero_grad()
        loss(model.parameters).backward(inputs=model.parameters)
        optimiser.step()

    return repeated(graph_of(step) if on_gpu else step, model)


def eager_autograd(folder: Path, paper: bool, device: str) -> Steps:
    @functools.lru_cache(maxsize=1)
    def gradient(values: Array, variable: Array) -> Array:
        return torch.autograd.grad(values.sum(), variable, create_graph=True)[0]

    model = torch_model(Autograd, folder, paper, device)
    model.slope = lambda values, variable, column: gradient(values, variable)[:, column]
    return torch_step(model, model.loss)


def eager_taylor(folder: Path, paper: bool, device: str) -> Steps:
    model = torch_model(Taylor, folder, paper, device)
    return torch_step(model, model.loss)


def compiled(folder: Path, paper: bool, device: str) -> Steps:
    torch.compiler.reset()
    model = torch_model(Taylor, folder, paper, device)
    return torch_step(model, torch.compile(model.loss, dynamic=False))


def deepxde(folder: Path, paper: bool, device: str) -> Steps:
    """DeepXDE's derivatives, model and optimiser step, with our loss as its data."""
    import deepxde as dde

    peer = torch_model(Autograd, folder, paper, device)
    columns = functools.lru_cache(maxsize=1)(lambda values: values[:, None])
    peer.slope = lambda values, variable, column: dde.grad.jacobian(columns(values), variable, j=column)[:, 0]
    check(list(torch.autograd.grad(peer.loss(peer.parameters), peer.parameters)), peer.expected)
    network = dde.nn.FNN([1, 1], "tanh", "Glorot uniform")
    network.ours = torch.nn.ParameterList(peer.parameters)
    unused = np.zeros((1, 1), dtype=np.float32)
    data = dde.data.DataSet(unused, unused, unused, unused)
    data.losses_train = lambda *_, **__: [peer.loss(peer.parameters)]
    model = dde.Model(data, network)
    model.compile("adam", lr=1e-3, verbose=0)
    return repeated(lambda: model.train_step(unused, unused, None), peer)


def jitted_jax(folder: Path, paper: bool, device: str, scanned: bool) -> Steps:
    import jax
    from jax.example_libraries import optimizers

    jax.config.update("jax_default_device", jax.devices(device)[0])
    jax.config.update("jax_default_matmul_precision", "float32")
    model = Taylor(folder, paper, jax.numpy, jax.numpy.asarray, jax.lax.stop_gradient)
    rows, columns, values = (jax.numpy.asarray(part) for part in model.expansion)
    model.expand = lambda coefficients: jax.ops.segment_sum(
        values[:, None] * coefficients[columns], rows, model.node_count, indices_are_sorted=True
    )
    start, update, parameters_of = optimizers.adam(1e-3)
    # As arguments, the points are not folded into the program as constants.
    fields = [dict(vars(points)) for points in model.points.values()]

    def gradient(parameters: list[Array], given: list[dict[str, Array]]) -> Any:
        for points, own in zip(model.points.values(), given, strict=True):
            vars(points).update(own)
        return jax.grad(model.loss)(parameters)

    check(jax.jit(gradient)(model.parameters, fields), model.expected)

    def step(state: Any, given: list[dict[str, Array]]) -> Any:
        return update(1, gradient(parameters_of(state), given), state)

    def scan(state: Any, given: list[dict[str, Array]], count: int) -> Any:
        return jax.lax.scan(lambda state, _: (step(state, given), None), state, length=count)[0]

    advance = jax.jit(scan, static_argnums=2) if scanned else jax.jit(step)
    state = start(model.parameters)

    def steps(count: int) -> object:
        nonlocal state
        if scanned:
            state = advance(state, fields, count)
        else:
            for _ in range(count):
                state = advance(state, fields)
        return jax.block_until_ready(state)

    return steps


AVX2 = {
    "XLA_FLAGS": "--xla_cpu_max_isa=AVX2",
    "ATEN_CPU_CAPABILITY": "avx2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
}
DESIGNS = ["paper", "default"]
PEERS: dict[str, tuple[str, Callable[[Path, bool, str], Steps]]] = {
    "DeepXDE": ("deepxde", deepxde),
    "PyTorch eager, autograd": ("torch", eager_autograd),
    "PyTorch eager, by hand": ("torch", eager_taylor),
    "PyTorch compiled": ("torch", compiled),
    "JAX": ("jax", functools.partial(jitted_jax, scanned=False)),
    "JAX, scanned": ("jax", functools.partial(jitted_jax, scanned=True)),
}


def median_step_seconds(steps: Steps, count: int) -> float:
    times: list[float] = []
    while len(times) < 4 or sum(times[1:]) < 1:
        start = time.perf_counter()
        steps(count)
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:]) / count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the built bench/training_step")
    parser.add_argument("problem", help="a file from bench/save_problem")
    parser.add_argument("--device", choices=["cpu", "avx2", "cuda"], default="cpu")
    parser.add_argument("--points", type=int, nargs="+", default=[4096, 100_000], help="as pinn.points")
    parser.add_argument("--designs", choices=DESIGNS, nargs="+", default=DESIGNS)
    parser.add_argument("--peers", choices=PEERS, nargs="+", default=PEERS)
    options = parser.parse_args()
    os.environ["DDE_BACKEND"] = "pytorch"
    device = "cuda" if options.device == "cuda" else "cpu"
    if options.device == "avx2" and not AVX2.items() <= os.environ.items():
        # PyTorch has read its limit by now, so the script starts again.
        os.execve(sys.executable, [sys.executable, *sys.argv], os.environ | AVX2)
    peers = {name: PEERS[name][1] for name in options.peers if importlib.util.find_spec(PEERS[name][0])}
    print("| Design | Points | Mesolith |", " | ".join(peers), "| Fastest peer over Mesolith |")
    print("|---" * (4 + len(peers)) + "|")
    for design in options.designs:
        for points in options.points:
            with tempfile.TemporaryDirectory() as folder:
                call = [options.program, options.problem, options.device, design, str(points), folder]
                ours = json.loads(subprocess.check_output(call))
                times = [
                    median_step_seconds(peer(Path(folder), design == "paper", device), ours["steps_per_wait"])
                    for peer in peers.values()
                ]
            cells = [
                design,
                ours["points"],
                *(f"{1e3 * seconds:.2f}" for seconds in (ours["seconds"], *times)),
            ]
            print("|", " | ".join(map(str, cells)), f"| {min(times) / ours['seconds']:.1f} |", flush=True)
    print(
        f"Mesolith ran on {ours['device']}, and PyTorch on {torch.get_num_threads()} threads.",
        file=sys.stderr,
    )


if __name__ == "__main__":
    main()
