"""Measures solids on synthetic cases.

seeds: 200 small ones, each packed, meshed and solved. shares: sections beside blocks. speed: whole commands.
"""

import argparse
import csv
import os
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = ROOT / "build/bin/mesolith"
CASE = """
    mix = {{ recycled_mass_share = {recycled}, slag_mass_share = {slag} }}
    transport.diffusivity_mm2_s = {diffusivity}
    exposure.concentration_mol_m3 = 100
    output = {{ times_days = {days}, depths_mm = [2, 5, 10] }}
    [geometry]
    fuller_exponent = 0.5
"""


def case(folder: Path, name: str, physics: str, **geometry: object) -> Path:
    file = folder / f"{name}.toml"
    file.write_text(physics + "".join(f"{key} = {value!r}\n" for key, value in geometry.items()))
    return file


def run(folder: Path, command: str, file: Path, *options: str) -> Path:
    output = folder / file.stem
    subprocess.run(
        [PROGRAM, command, file, "-o", output, "--overwrite", *options], check=True, capture_output=True
    )
    return output


def seeds(folder: Path) -> None:
    def fails(seed: int) -> bool:
        physics = CASE.format(recycled=0.4, slag=0.15, diffusivity=[2e-7, 4e-6][seed // 4 % 2], days=[90])
        outline: dict[str, object] = (
            {"shape": "cylinder", "diameter_mm": 18} if seed % 2 else {"width_mm": 16, "length_mm": 17}
        )
        boundary = ["cast", "sawn"][seed // 2 % 2]
        file = case(
            folder,
            str(seed),
            physics,
            **outline,
            height_mm=15,
            seed=seed,
            boundary=boundary,
            aggregate_fraction=0.5,
            sieves_mm=[3, 7],
        )
        try:
            run(folder, "solve", file, "--threads", "1", "--set", "solver.tolerance=0.03")
        except subprocess.CalledProcessError as error:
            print(seed, error.stderr.decode().splitlines()[-1], flush=True)
            return True
        return False

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        print(sum(pool.map(fails, range(1000, 1200))), "of 200 fail")


def shares(folder: Path) -> None:
    physics = CASE.format(recycled=0, slag=0, diffusivity=4e-6, days=[90])

    def profile(share: float, **size: int) -> list[float]:
        file = case(
            folder,
            "one",
            physics,
            **size,
            height_mm=30,
            boundary="sawn",
            aggregate_fraction=share,
            sieves_mm=[4, 10],
        )
        with (run(folder, "solve", file, "--set", "solver.tolerance=0.005") / "profiles.csv").open() as table:
            return [float(row["concentration_mol_m3"]) for row in csv.DictReader(table)]

    print("A section's concentration beside a block's, at 2, 5 and 10 mm")
    for share in (0.15, 0.3, 0.45, 0.6):
        blocks = zip(*(profile(share, width_mm=36, length_mm=36, seed=seed) for seed in (1, 2)), strict=True)
        sections = zip(*(profile(share, width_mm=1000, seed=seed) for seed in (1, 2)), strict=True)
        changes = (statistics.mean(a) / statistics.mean(b) - 1 for a, b in zip(sections, blocks, strict=True))
        print(f"| {share:.0%} |", " | ".join(f"{100 * change:+.0f} %" for change in changes), "|", flush=True)


def speed(folder: Path) -> None:
    physics = CASE.format(recycled=0, slag=0, diffusivity=4e-6, days=[180, 1826])
    cube = case(
        folder,
        "cube",
        physics,
        width_mm=100,
        height_mm=100,
        length_mm=100,
        aggregate_fraction=0.45,
        sieves_mm=[5, 20],
    )
    small = [
        "--set",
        "geometry.width_mm=100",
        "--set",
        "geometry.height_mm=100",
        "--set",
        "geometry.length_mm=100",
    ]
    for command, file, options in (
        ("run", ROOT / "cases/block.toml", []),
        ("pack", ROOT / "cases/csrs.toml", small),
        ("pack", ROOT / "cases/cylinder.toml", []),
        ("solve", cube, []),
    ):
        start = time.perf_counter()
        run(folder, command, file, *options)
        print(f"{command} {file.stem}: {time.perf_counter() - start:.1f} s", flush=True)


def main() -> None:
    works = {work.__name__: work for work in (seeds, shares, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", choices=works)
    with tempfile.TemporaryDirectory() as folder:
        works[parser.parse_args().work](Path(folder))


if __name__ == "__main__":
    main()
