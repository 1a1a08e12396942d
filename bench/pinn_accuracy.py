"""Trains with default settings, and prints the error against the FEM and the whole command's time.

sections: ten generated sections. laws: each law, and several together. effort: one section, ever finer.
ranges: a parametric network, and the sets of values after which it has paid. ablations: without each part.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from pinn_cases import LAWS, section, with_laws

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = ROOT / "build/bin/mesolith"
MIXED = ROOT / "tests/reference/mixed.toml"
INGREDIENTS = ("features", "multiscale_bases", "phase_outputs", "weighted_sampling")
ALONE = "pinn.physics_only=true"
# The defaults were chosen on sections 0 to 9 and 100 to 109, and on the laws' section 1.
FIRST_UNSEEN_SEED = 200


class Bench:
    def __init__(self, folder: Path, settings: list[str]) -> None:
        self.folder, self.settings = folder, settings

    def seconds(self, program: Path, command: str, case: Path | str, *settings: str) -> float:
        if isinstance(case, str):
            (self.folder / "case.toml").write_text(case)
            case = self.folder / "case.toml"
        options = [part for setting in (*settings, *self.settings) for part in ("--set", setting)]
        self.output = Path(tempfile.mkdtemp(dir=self.folder))
        start = time.perf_counter()
        subprocess.run([program, command, case, "-o", self.output, *options], check=True, capture_output=True)
        return time.perf_counter() - start

    def train(self, case: Path | str, *settings: str, program: Path = PROGRAM) -> list[float]:
        """The error and the worst point in percent, and the seconds."""
        seconds = self.seconds(program, "train", case, "pinn.tolerance=100", *settings)
        pinn = json.loads((self.output / "summary.json").read_text())["pinn"]
        error = max([pinn["relative_l2"], *pinn["relative_l2_across_ranges"]])
        return [100 * error, 100 * pinn["worst_point_of_c0"], seconds]


def print_row(label: object, *runs: list[float]) -> None:
    cells = ("{:.3f} % | {:.1f} % | {:.1f}".format(*run) for run in runs)
    print(f"| {label} |", " | ".join(cells), "|", flush=True)


def sections(bench: Bench, other: Path | None) -> None:
    rows = []
    for seed in range(FIRST_UNSEEN_SEED, FIRST_UNSEEN_SEED + 10):
        rows.append([bench.train(section(seed)), bench.train(section(seed), ALONE)])
        if other:
            rows[-1].append(bench.train(section(seed), program=other))
        print_row(seed, *rows[-1])
    for label, pick in (("median", statistics.median), ("worst", max)):
        runs = zip(*rows, strict=True)
        print_row(label, *([pick(column) for column in zip(*run, strict=True)] for run in runs))


def laws(bench: Bench) -> None:
    groups = [[name] for name in LAWS] + [["Langmuir", "transfer", "initial"]]
    for names in [*groups, [name for name in LAWS if name != "Freundlich"]]:
        case, settings = with_laws(FIRST_UNSEEN_SEED, names)
        print_row(", ".join(names), bench.train(case, *settings), bench.train(case, ALONE, *settings))
    for name in ("cycles", "chloride", "csrs"):
        shipped = ROOT / f"cases/{name}.toml"
        print_row(f"`{name}`", bench.train(shipped), bench.train(shipped, ALONE))


def effort(bench: Bench) -> None:
    for refinement, steps in ((1, 1200), (1.5, 2400), (2, 4800)):
        settings = (f"pinn.refinement={refinement}", f"pinn.steps={steps}", "solver.tolerance=1e-4")
        print_row(f"{refinement}, {steps}", bench.train(section(FIRST_UNSEEN_SEED), *settings))


def ranges(bench: Bench) -> None:
    spans = ["diffusivity_mm2_s=2.3e-6,9.2e-6", "rate=5e-8,2e-7", "itz_factor=0.5,2"]
    spans += ["ageing_exponent=0.05,0.3", "concentration_mol_m3=200,550"]
    for label, binding in (("no binding", []), ("Langmuir", LAWS["Langmuir"])):
        made = bench.train(MIXED, *binding, *(f"ranges.{span}" for span in spans))
        start = time.perf_counter()
        probe: list[str | Path] = [
            "probe",
            bench.output,
            MIXED.with_suffix(".points.csv"),
            "--method",
            "pinn",
        ]
        subprocess.run([PROGRAM, *probe], check=True, capture_output=True)
        saved = (
            start
            - time.perf_counter()
            + bench.seconds(PROGRAM, "solve", MIXED, "solver.tolerance=0.01", *binding)
        )
        print_row(f"{label}; pays after {made[2] / saved:.0f} sets", made)


def ablations(bench: Bench) -> None:
    for setting in ("pinn.seed=1", "pinn.interface_weight=0", *(f"pinn.without={i}" for i in INGREDIENTS)):
        print_row(f"`{setting}`", bench.train(MIXED, ALONE, setting))


def main() -> None:
    works = {work.__name__: work for work in (laws, effort, ranges, ablations)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", choices=["sections", *works])
    parser.add_argument("settings", nargs="*", help="section.key=value")
    parser.add_argument("--against", type=Path, help="another mesolith, to train each section with samples")
    options = parser.parse_args()
    print(
        "Each run gives the error, the worst point and seconds; with samples first, then from physics alone."
    )
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), options.settings)
        if options.work == "sections":
            sections(bench, options.against)
        else:
            works[options.work](bench)


if __name__ == "__main__":
    main()
