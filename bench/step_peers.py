"""The training step of both designs, for the frameworks that Mesolith is timed against.

`Taylor` carries derivatives forward by hand, as the kernels do, which is the fastest way to write it in
PyTorch or JAX. `Autograd` asks PyTorch for them, as most PINN scripts and DeepXDE do. A jet is a list: the
value, the derivatives in space, and in the interior the one by ln t and perhaps the Laplacian.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

Array = Any
INTERIOR, INTERFACE, WALL, EXPOSED, INITIAL, DATA = range(6)
FEATURES = 8


class Points:
    """One kind of point, as training_step.cpp saves it. Arrays are by moment, and then by point."""

    def __init__(self, table: Array, moments: Array, convert: Callable[[Array], Array], outputs: int) -> None:
        table, moments = table.reshape(len(moments), -1, 41), moments[:, None]
        self.weight, self.share, self.penalty, self.measured = (convert(table[..., i]) for i in range(4))
        self.output = [convert(np.eye(outputs, dtype=np.float32)[table[..., i].astype(int)]) for i in (4, 6)]
        self.ratio = [convert(table[..., i]) for i in (5, 7)]
        self.place = [convert(table[..., i]) for i in range(8, 12)]
        self.node_weights = [convert(table[..., 11 + i : 29 : 3, None]) for i in range(3)]
        self.nodes = [convert(table[..., i : i + 6].astype(np.int64)) for i in (29, 35)]
        self.groups = convert(np.arange(len(moments))[:, None, None])
        self.length, self.spread, self.rate = (convert(moments[..., i]) for i in range(3))
        self.clock, self.scale = ([convert(moments[..., i + j]) for j in range(2)] for i in (3, 5))
        self.modes = [convert(moments[..., 7 + i :: 2]) for i in range(2)]


class Taylor:
    """`expand(coefficients)` gives the nodes' features. Each framework sets its own sparse product."""

    expand: Callable[[Array], Array]

    def __init__(
        self, folder: Path, paper: bool, xp: Any, convert: Callable[[Array], Array], hold: Any
    ) -> None:
        def load(name: str, columns: int) -> Array:
            return np.fromfile(folder / name, dtype=np.float32).reshape(-1, columns)

        self.paper, self.xp, self.convert, self.hold = paper, xp, convert, hold
        self.layers = load("layers", 4).astype(int)
        self.tau, self.mean_ratio, self.data_weight, *self.per_mm = load("constants", 5)[0].tolist()
        self.points = {
            kind: Points(load(f"points{kind}", 41), load(f"moments{kind}", 23), convert, self.layers[-1][2])
            for kind in range(6)
            if (folder / f"points{kind}").exists()
        }
        self.parameters, self.expected = (
            self.split(load(name, 1)[:, 0]) for name in ("parameters", "gradient")
        )
        rows, columns, values = load("expansion", 3).T
        self.expansion = rows.astype(np.int64), columns.astype(np.int64), values
        self.node_count = int(rows.max(initial=0)) + 1

    def split(self, flat: Array) -> list[Array]:
        """Each layer's weights and bias, and last the features' coefficients if there are any."""
        parts = []
        for offset, inputs, outputs, stride in self.layers:
            end = offset + inputs * stride
            matrix = flat[offset:end].reshape(inputs, stride)[:, :outputs]
            parts += [matrix[:-1], matrix[-1]]
        return [
            self.convert(part) for part in parts + ([] if self.paper else [flat[end:].reshape(-1, FEATURES)])
        ]

    def network(self, parameters: list[Array], jets: list[Array]) -> list[Array]:
        # Plain matrices are quicker than stacks of them.
        points = jets[0].shape[:-1]
        jets = [jet.reshape(-1, jet.shape[-1]) for jet in jets]
        for layer in range(len(self.layers)):
            if layer:
                value = self.xp.tanh(jets[0])
                if len(jets) == 5:
                    jets[4] = jets[4] - 2 * value * (jets[1] ** 2 + jets[2] ** 2)
                slope = 1 - value**2
                jets = [value] + [slope * jet for jet in jets[1:]]
            jets = [jet @ parameters[2 * layer] for jet in jets]
            jets[0] = jets[0] + parameters[2 * layer + 1]
        return [jet.reshape(*points, -1) for jet in jets]

    def inputs(self, table: Array, kind: int) -> list[list[Array]]:
        """Jets of the coordinates and the clock; or of the clock, the scaled depth and the features' sum."""
        points = self.points[kind]
        zero = 0 * points.weight
        clock = [zero + points.clock[0], zero, zero, zero + points.clock[1], zero]
        if self.paper:
            channels = {INTERIOR: 5, INTERFACE: 2, WALL: 2}.get(kind, 1)
            jets = []
            for axis, size in enumerate(self.per_mm):
                slopes = [zero + (axis == i) for i in range(4)] if channels == 5 else [points.place[2 + axis]]
                jets.append([2 * size * points.place[axis] - 1] + [2 * size * slope for slope in slopes])
            return [jet[:channels] for jet in [*jets, clock]]
        # Each node's features are summed first, which is quicker here than the kernels' order.
        groups = points.groups
        value, change = (modes[:, 0] @ table.T for modes in points.modes)
        here = value[groups, points.nodes[0]]
        nodal = [here, here, here if kind == INTERIOR else value[groups, points.nodes[1]]]
        summed = [
            (weights[..., 0] * at).sum(-1) for weights, at in zip(points.node_weights, nodal, strict=True)
        ]
        depth = [points.scale[0] * part for part in points.place[:3]]
        if kind == INTERIOR:
            summed.append((points.node_weights[0][..., 0] * change[groups, points.nodes[0]]).sum(-1))
            depth.append(points.scale[1] * points.place[0])
        return [clock[: len(depth)], depth, summed]

    def read_out(self, parameters: list[Array], kind: int, inputs: list[list[Array]]) -> list[list[Array]]:
        """The field's jet on each side of the points."""
        xp, points = self.xp, self.points[kind]
        if not self.paper:
            clock, depth, summed = inputs
            squash = 1 / (1 + depth[0])
            inputs = [clock, [2 - 4 * squash] + [4 * squash**2 * slope for slope in depth[1:]]]
        jets = self.network(parameters, [xp.stack(channel, -1) for channel in zip(*inputs, strict=True)])
        sides = []
        for output in points.output[: 2 if kind == INTERFACE else 1]:
            own = [(jet * output).sum(-1) for jet in jets]
            if self.paper:
                sides.append(own)
                continue
            n = [jet[..., 0] + 0.1 * part for jet, part in zip(jets, own, strict=True)]
            stretch = xp.exp(n[0])
            z = stretch * depth[0]
            front, envelope = xp.exp(-z * (1.1 + 0.76 * z)), xp.exp(-(depth[0] ** 2) / 2)
            sides.append(
                [front + envelope * summed[0]]
                + [
                    -(1.1 + 1.52 * z) * front * (stretch * depth[i] + z * n[i])
                    + envelope * (summed[i] - depth[0] * depth[i] * summed[0])
                    for i in range(1, len(n))
                ]
            )
        return sides

    def fields(self, parameters: list[Array], table: Array, kind: int) -> list[list[Array]]:
        return self.read_out(parameters, kind, self.inputs(table, kind))

    def sink(self, c: list[Array]) -> Array:
        points = self.points[INTERIOR]
        return (c[3] + points.rate * c[0]) / points.spread

    def paper_loss(self, parameters: list[Array]) -> Array:
        fields = {kind: self.fields(parameters, None, kind) for kind in self.points}
        (c,), (here, there), edge = fields[INTERIOR], fields[INTERFACE], self.points[INTERFACE]
        errors = [
            (INTERIOR, self.tau * (self.sink(c) - self.points[INTERIOR].ratio[0] * c[4])),
            (INTERFACE, here[0] - there[0]),
            (INTERFACE, edge.length * (edge.ratio[0] * here[1] - edge.ratio[1] * there[1])),
            (WALL, self.points[WALL].length * fields[WALL][0][1]),
            (EXPOSED, fields[EXPOSED][0][0] - 1),
            (INITIAL, fields[INITIAL][0][0]),
            (DATA, self.data_weight**0.5 * (fields[DATA][0][0] - self.points[DATA].measured)),
        ]
        return sum((self.points[kind].weight * error**2).sum() for kind, error in errors)

    def default_loss(self, parameters: list[Array]) -> Array:
        inner, edge, table = self.points[INTERIOR], self.points[INTERFACE], self.expand(parameters[-1])
        (c,) = self.fields(parameters, table, INTERIOR)
        energy = self.hold(self.sink(c)) * c[0] + inner.ratio[0] * (c[1] ** 2 + c[2] ** 2) / 2
        here, there = self.fields(parameters, table, INTERFACE)
        jump = here[0] - there[0]
        flux = edge.share * edge.ratio[0] * here[1] + (1 - edge.share) * edge.ratio[1] * there[2]
        nitsche = self.hold(jump) * (flux + edge.penalty * jump) - self.hold(flux) * jump
        weak = (inner.weight * inner.length * energy).sum() + (edge.weight * edge.length * nitsche).sum()
        misfit = (inner.weight / inner.length * (c[0] - inner.measured) ** 2).sum()
        return weak / self.mean_ratio + self.data_weight * misfit

    def loss(self, parameters: list[Array]) -> Array:
        return self.paper_loss(parameters) if self.paper else self.default_loss(parameters)


class Autograd(Taylor):
    """`slope(values, variable, column)` differentiates each value by one column of its own row."""

    slope: Callable[[Array, Array, int], Array]

    def fields(self, parameters: list[Array], table: Array, kind: int) -> list[list[Array]]:
        jets = self.inputs(table, kind)
        channels, weight = len(jets[0]), self.points[kind].weight
        if channels == 1:
            return self.read_out(parameters, kind, jets)
        # The inputs are linear in this variable, with the same slopes as in space and time.
        variable = weight.new_zeros((weight.numel(), 3), requires_grad=True)
        shift = variable.view(*weight.shape, 3)
        moved = [[jet[0] + sum(shift[..., i] * slope for i, slope in enumerate(jet[1:4]))] for jet in jets]
        sides = []
        for (c,) in self.read_out(parameters, kind, moved):
            flat = c.flatten()
            field = [flat] + [self.slope(flat, variable, i) for i in range(min(channels, 4) - 1)]
            if channels == 5:
                field.append(sum(self.slope(field[1 + i], variable, i) for i in range(2)))
            sides.append([part.view_as(c) for part in field])
        return sides
