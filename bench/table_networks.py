"""Times the training of the strength and carbonation networks against Keras and PyTorch.

Usage: python bench/table_networks.py, in an environment with tensorflow-cpu and torch.
Each peer runs in a process of its own, after a warm-up that leaves its compilation out of the time.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

ROWS = 800
EPOCHS = 10
NETWORKS = ["cnn_lstm", "cnn", "lstm", "mlp", "carbonation"]
PROGRAM = Path(__file__).parent.parent / "build/bench/table_networks"
Floats = NDArray[np.float32]


def data_for(network: str) -> tuple[Floats, Floats, int]:
    """Inputs, targets and the batch size. Years are padded to the longest, not to the paper's 100."""
    random = np.random.default_rng(1)
    targets = random.random(ROWS, dtype=np.float32)
    if network != "carbonation":
        return random.random((ROWS, 6, 1), dtype=np.float32), targets, 8
    served = np.arange(47) <= random.integers(47, size=(ROWS, 1))
    return random.random((ROWS, 47, 14), dtype=np.float32) * served[..., None], targets, 32


def keras_training(network: str, xla: bool) -> Callable[[], object]:
    import keras
    from keras import layers

    inputs, targets, batch = data_for(network)
    convolution = [layers.Conv1D(64, 2, padding="same", activation="relu"), layers.MaxPooling1D(2)]
    head = [layers.Dense(32, activation="relu"), layers.Dropout(0.2)]
    yearly = [layers.Masking()]
    for last, activation in [(False, "tanh"), (False, "relu"), (True, "tanh")]:
        yearly += [layers.LSTM(30, activation, return_sequences=not last), layers.Dropout(0.5)]
    body = {
        "cnn_lstm": [*convolution, layers.LSTM(50, unroll=True), *head],
        "cnn": [*convolution, layers.Flatten(), *head],
        "lstm": [layers.LSTM(50, unroll=True), *head],
        "mlp": [layers.Flatten(), layers.Dense(64, activation="relu"), *head],
        "carbonation": yearly,
    }[network]
    model = keras.Sequential([keras.Input(inputs.shape[1:]), *body, layers.Dense(1)])
    model.compile("adam", "mse", jit_compile=xla, steps_per_execution=ROWS // batch)
    return lambda: model.fit(inputs, targets, batch, EPOCHS, verbose=0)


def torch_training(network: str) -> Callable[[], object]:
    """PyTorch has no ReLU cell, so its fused tanh cell stands in for that."""
    import torch
    from torch import nn

    arrays = data_for(network)
    inputs, targets, batch = torch.from_numpy(arrays[0]), torch.from_numpy(arrays[1]), arrays[2]
    last_steps = (inputs[..., 0] != 0).sum(1).clamp(1) - 1
    yearly, convolves = network == "carbonation", network.startswith("cnn")
    convolution = nn.Sequential(nn.Conv1d(1, 64, 2, padding="same"), nn.ReLU(), nn.MaxPool1d(2))
    recurrent = nn.LSTM(64 if convolves else 1, 50, batch_first=True)
    width = {"cnn": 192, "mlp": 64}.get(network, 50)
    head = nn.Sequential(nn.Linear(width, 32), nn.ReLU(), nn.Dropout(0.2), nn.Linear(32, 1))
    if network == "mlp":
        head = nn.Sequential(nn.Linear(6, 64), nn.ReLU(), head)
    if yearly:
        recurrent = nn.LSTM(14, 30, 3, batch_first=True, dropout=0.5)
        head = nn.Sequential(nn.Dropout(0.5), nn.Linear(30, 1))
    optimiser = torch.optim.Adam(nn.ModuleList([convolution, recurrent, head]).parameters(), fused=True)

    def forward(rows: Any) -> Any:
        x = convolution(inputs[rows].transpose(1, 2)).transpose(1, 2) if convolves else inputs[rows]
        if yearly:
            return head(recurrent(x)[0][torch.arange(batch), last_steps[rows]])
        return head(recurrent(x)[0][:, -1] if network.endswith("lstm") else x.flatten(1))

    def train() -> None:
        for _ in range(EPOCHS):
            for rows in torch.randperm(ROWS).view(-1, batch):
                optimiser.zero_grad()
                (forward(rows)[:, 0] - targets[rows]).square().mean().backward()
                optimiser.step()

    return train


def seconds_of(*command: object) -> float:
    finished = subprocess.run([str(part) for part in command], capture_output=True, text=True, check=True)
    return float(finished.stdout.split()[-1])


def main() -> None:
    if len(sys.argv) == 3:
        peer, network = sys.argv[1:]
        train = torch_training(network) if peer == "torch" else keras_training(network, peer == "keras-xla")
        train()
        start = time.perf_counter()
        train()
        print(time.perf_counter() - start)
        return
    cores = len(os.sched_getaffinity(0))
    print(f"Seconds for {EPOCHS} epochs of {ROWS} rows, on {cores} cores")
    print("network, Keras, Keras with XLA, PyTorch, ours alone, ours in folds, gain alone, gain in folds")
    for network in NETWORKS:
        peers = [
            seconds_of(sys.executable, __file__, peer, network) for peer in ["keras", "keras-xla", "torch"]
        ]
        ours = [seconds_of(PROGRAM, "cpu", network, ROWS, EPOCHS, count) / count for count in (1, 2 * cores)]
        figures = [*peers, *ours, *(min(peers) / seconds for seconds in ours)]
        print(network, *(f"{figure:.3g}" for figure in figures), sep=", ", flush=True)


if __name__ == "__main__":
    main()
