"""Opens a result in ParaView: coloured by concentration, at its last time, and framed.

Usage: cd DIR && paraview --script=/path/to/view.py
       pvbatch view.py DIR PICTURE.png   (under xvfb-run where there is no display)
"""

import json
import sys
from pathlib import Path
from typing import Any

from paraview import simple


def frame(view: Any, day: float, centre: tuple[float, float], half_height: float) -> None:
    view.InteractionMode, view.OrientationAxesVisibility, view.ViewTime = "2D", 0, day
    view.UseColorPaletteForBackground = 0
    view.Background = [1, 1, 1]
    view.CameraFocalPoint = [*centre, 0]
    view.CameraPosition = [*centre, 100]
    view.CameraParallelScale = half_height


def colour_by(source: Any, view: Any, array: str, preset: str, limits: tuple[float, float]) -> Any:
    """Shows impermeable phases in grey and the rest by a field, and returns its colour table."""
    for name, low, high in (("impermeable", 0, 0), ("permeable", 1e-30, 1e30)):
        part = simple.Threshold(source, registrationName=name, Scalars=["CELLS", "diffusivity_ratio"])
        part.LowerThreshold, part.UpperThreshold = low, high
        display = simple.Show(part, view)
        display.Ambient, display.Diffuse, display.AmbientColor = 1, 0, [0.72, 0.72, 0.72]
        display.ColorArrayName = ["POINTS", ""]
    simple.ColorBy(display, ("POINTS", array))
    display.NonlinearSubdivisionLevel = 2
    display.LookupTable.ApplyPreset(preset, True)
    display.LookupTable.RescaleTransferFunction(*limits)
    return display.LookupTable


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 and Path(sys.argv[1]).is_dir() else Path.cwd()
    summary = json.loads((folder / "summary.json").read_text())
    day = summary["times_days"][-1]
    source = simple.OpenDataFile(str(folder / "fields.pvd"))
    source.UpdatePipeline(day)
    _, width, _, height, _, _ = source.GetDataInformation().GetBounds()
    view = simple.GetActiveViewOrCreate("RenderView")
    limits = (0, summary["surface_concentration_mol_m3"])
    bar = simple.GetScalarBar(
        colour_by(source, view, "concentration_mol_m3", "Viridis (matplotlib)", limits), view
    )
    bar.Title, bar.ComponentTitle, bar.RangeLabelFormat = f"mol/m³ at {day:g} days", "", "%.0f"
    bar.TitleColor = bar.LabelColor = [0, 0, 0]
    scene = simple.GetAnimationScene()
    scene.UpdateAnimationUsingDataTimeSteps()
    scene.AnimationTime = day
    frame(view, day, (width / 2, height / 2), 0.55 * max(height, width / 1.2))
    simple.Render(view)
    if len(sys.argv) > 2:
        simple.SaveScreenshot(
            sys.argv[2], view, ImageResolution=[1400, 900], FontScaling="Do not scale fonts"
        )


if __name__ != "view":  # ParaView's own window does not call it "__main__" in every version.
    simple._DisableFirstRenderCameraReset()
    main()
