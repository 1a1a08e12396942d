"""Sets `mesolith erfc` beside the authors' fits of the Florida cores, and sorts the cores by how they differ.

Usage: python bench/florida.py DATA_FOLDER
"""

import csv
import math
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

PROGRAM = Path(__file__).parent.parent / "build/bin/mesolith"
KG_M3_PER_LB_YD3 = 0.593276
M2_S_PER_IN2_YEAR = 0.0254**2 / (365.25 * 86400)
Row = dict[str, str]


def rows_of(path: Path) -> list[Row]:
    with path.open() as file:
        return list(csv.DictReader(file))


def fits_of(*arguments: object) -> dict[str, Row]:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([PROGRAM, "erfc", *map(str, arguments), "-o", folder], check=True, capture_output=True)
        return {row["core"]: row for row in rows_of(Path(folder) / "cores.csv")}


def main() -> None:
    data = Path(sys.argv[1])
    published = data / "as-published/CorrosionData.csv"
    readings = [row for row in rows_of(data / "profiles/florida.csv") if row["slice"] != "A"]
    fits = fits_of(data / "profiles/florida.csv", "--where", "slice!=A")
    units = [f"--unit={name}=lb/yd3" for name in "BCDEG"] + ["--unit=Age=years", "--unit=Cdepth=in"]
    slices = "--slices=B=3.175,C=9.525,D=19.05,E=38.1,G=Cdepth"
    nominal = fits_of(published, "--core=GNumber", "--where=Dkey=1", slices, *units)
    verdicts = defaultdict(list)
    for theirs in rows_of(published):
        core = theirs["GNumber"]
        if core not in fits:
            continue
        if theirs["CalD"].isalpha():
            verdicts["the authors give no fit"].append(core)
            continue
        diffusivity = float(theirs["CalD"]) * M2_S_PER_IN2_YEAR
        surface, initial = (float(theirs[name]) * KG_M3_PER_LB_YD3 for name in ("CalCs", "CalCo"))
        agrees = [
            abs(float(fit["diffusivity_m2_s"]) / diffusivity - 1) < 0.1
            and abs(float(fit["surface"]) / surface - 1) < 0.1
            for fit in (fits[core], nominal.get(core, fits[core]))
        ]
        squares = []
        for row in (row for row in readings if row["core"] == core):
            length_mm = 2000 * math.sqrt(diffusivity * float(row["time_days"]) * 86400)
            value = initial + (surface - initial) * math.erfc(float(row["depth_mm"]) / length_mm)
            squares.append((value - float(row["chloride_kg_m3"])) ** 2)
        closer = float(fits[core]["rms"]) <= math.sqrt(sum(squares) / len(squares))
        inside = float(fits[core]["diffusivity_low"]) < diffusivity < float(fits[core]["diffusivity_high"])
        if agrees[0]:
            verdict = "D and Cs within 10 %"
        elif agrees[1]:
            verdict = "within 10 % with slices B and C at 1/8 and 3/8 inch"
        else:
            verdict = f"{'ours' if closer else 'theirs'} fits closer; "
            verdict += f"their D is {'in' if inside else 'out'}side our interval"
        verdicts[verdict].append(core)
    for verdict, cores in verdicts.items():
        print(f"{len(cores)} cores, {verdict}: {', '.join(cores)}")


if __name__ == "__main__":
    main()
