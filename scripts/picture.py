"""Draws a run with ParaView: the section, and at its bottom face the FEM, the PINN and their difference.

Usage: pvbatch scripts/picture.py DIR PICTURE.png   (under xvfb-run where there is no display)
"""

import json
import sys
from pathlib import Path
from typing import Any

from paraview import simple
from view import colour_by, frame

SIDE = 900
PHASE_COLOURS = {
    "new_mortar": (0.90, 0.89, 0.86),
    "natural": (0.45, 0.47, 0.52),
    "recycled": (0.20, 0.47, 0.67),
    "attached_mortar": (0.60, 0.80, 0.93),
    "slag": (0.53, 0.13, 0.33),
}
OTHER_COLOUR = (0.87, 0.60, 0.10)


def new_view(title: str, day: float, centre: tuple[float, float], half_height: float) -> Any:
    view = simple.CreateRenderView()
    frame(view, day, centre, half_height)
    label = simple.Show(simple.Text(Text=title), view)
    label.Color, label.FontSize, label.WindowLocation = [0, 0, 0], 18, "Upper Left Corner"
    return view


def add_legend(colours: Any, view: Any) -> Any:
    bar = simple.GetScalarBar(colours, view)
    bar.Title = bar.ComponentTitle = ""
    bar.LabelColor, bar.LabelFontSize = [0, 0, 0], 16
    bar.AutoOrient, bar.Orientation, bar.WindowLocation = 0, "Horizontal", "Any Location"
    return bar


def show_phases(source: Any, view: Any, names: list[str]) -> None:
    display = simple.Show(source, view)
    simple.ColorBy(display, ("CELLS", "phase"))
    display.Ambient, display.Diffuse = 1, 0
    colours = display.LookupTable
    colours.InterpretValuesAsCategories = 1
    shown = [(index, name) for index, name in enumerate(names) if name in PHASE_COLOURS]
    colours.Annotations = [text for index, name in shown for text in (str(index), name.replace("_", " "))]
    colours.IndexedColors = [part for _, name in shown for part in PHASE_COLOURS[name]]
    colours.NanColor = OTHER_COLOUR
    bar = add_legend(colours, view)
    bar.Position, bar.ScalarBarLength = [0.07, 0.035], 0.86


def show_field(source: Any, view: Any, array: str, preset: str, limits: tuple[float, float]) -> None:
    bar = add_legend(colour_by(source, view, array, preset, limits), view)
    bar.Position, bar.ScalarBarLength, bar.RangeLabelFormat = [0.6, 0.83], 0.35, "%.0f"


def main() -> None:
    folder, picture = Path(sys.argv[1]), sys.argv[2]
    summary = json.loads((folder / "summary.json").read_text())
    day, surface = summary["times_days"][-1], summary["surface_concentration_mol_m3"]
    source = simple.OpenDataFile(str(folder / "fields.pvd"))
    source.UpdatePipeline(day)
    _, width, _, height, _, _ = source.GetDataInformation().GetBounds()
    print(f"{source.GetDataInformation().GetNumberOfCells()} cells at days {list(source.TimestepValues)}")

    layout = simple.CreateLayout()
    layout.SplitHorizontal(0, 0.5)
    layout.SplitVertical(2, 1 / 3)
    layout.SplitVertical(6, 0.5)
    section = new_view(
        f"{width:g} x {height:g} mm", day, (width / 2, 0.475 * height), 0.57 * max(width, height)
    )
    show_phases(source, section, list(summary["phases"]))
    layout.AssignView(1, section)

    depth = min(height, 4 * (summary["fem"]["penetration"]["depth_mm"][-1] or height))
    strip = simple.Clip(source, Invert=1)
    strip.ClipType.Origin, strip.ClipType.Normal = [0, depth, 0], [0, 1, 0]
    fields = [
        (
            5,
            f"FEM at {day:g} days, detail {depth:.1f} mm deep (mol/m³)",
            "concentration_mol_m3",
            (0, surface),
        ),
        (13, "PINN (mol/m³)", "pinn_mol_m3", (0, surface)),
        (14, "PINN minus FEM (mol/m³)", "pinn_error_mol_m3", (-surface / 50, surface / 50)),
    ]
    for place, title, array, limits in fields[: 3 if "pinn" in summary else 1]:
        view = new_view(title, day, (width / 2, 0.62 * depth), 0.66 * depth)
        show_field(strip, view, array, "Cool to Warm" if limits[0] else "Viridis (matplotlib)", limits)
        layout.AssignView(place, view)
    layout.SetSize(2 * SIDE, SIDE)
    simple.SaveScreenshot(picture, layout, SeparatorWidth=0)


if __name__ == "__main__":
    simple._DisableFirstRenderCameraReset()
    main()
