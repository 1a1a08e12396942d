"""Synthetic cases for the PINN's benchmarks."""

import random

FACES = ['["bottom"]', '["bottom", "top"]', '["bottom", "left"]', '["bottom", "left", "top", "right"]']


def section(seed: int) -> str:
    """Ten seeds in a row hold discs, one to four faces, thin and deep fronts, and ITZ ratios to 1000."""
    draw = random.Random(seed)
    disc, deep = seed % 5 == 4, seed % 2 == 1
    width = draw.randrange(50, 101, 10) if deep else draw.randrange(60, 151, 10)
    outline = f'shape = "disc"\ndiameter_mm = {width}' if disc else f"width_mm = {width}\nheight_mm = {width}"
    ratio = [9.48, 3, 100, 30, 9.48, 1000, 9.48, 300, 1000, 20][seed % 10]
    reaction = ["first_order", "none", "depleting"][seed % 3]
    return f"""
        [geometry]
        {outline}
        seed = {seed}
        boundary = "{"sawn" if disc else draw.choice(["cast", "sawn"])}"
        aggregate_fraction = {draw.uniform(0.3, 0.6):.2f}
        sieves_mm = [{draw.choice([2.36, 5])}, {draw.choice([10, 16, 20])}]
        fuller_exponent = 0.5
        itz_thickness_mm = {draw.uniform(0.02, 0.1):.3f}
        [mix]
        recycled_mass_share = {draw.choice([0, 0.3, 0.6])}
        [transport]
        diffusivity_mm2_s = {10 ** (draw.uniform(-5.3, -4.7) if deep else draw.uniform(-6.5, -5.8)):.3g}
        ageing_exponent = {draw.choice([0, 0.15, 0.3])}
        reference_age_days = 28
        [reaction]
        model = "{reaction}"
        rate_per_s = 1e-7
        rate_m3_mol_s = 3.05e-9
        aluminate_mol_m3 = {draw.randrange(50, 400)}
        [phases]
        itz1 = {{ diffusivity_ratio = {ratio} }}
        [exposure]
        {"" if disc else f"faces = {FACES[seed % 5]}"}
        concentration_mol_m3 = 367
        [output]
        times_days = [30, 60, 90]
    """


LAWS = {
    "Langmuir": ["binding.model=langmuir", "binding.alpha=6", "binding.beta=0.01"],
    "Freundlich": ["binding.model=freundlich", "binding.alpha=20", "binding.beta=0.5"],
    "jumps": ["exposure.history_days=0,20,20,50,50,90", "exposure.history_mol_m3=367,367,100,100,300,250"],
    "transfer": ["exposure.transfer_mm_s=2e-6"],
    "initial": ["exposure.initial_mol_m3=80"],
    "by phase": [
        "reaction.model=depleting",
        "phases.attached_mortar.porosity=0.27",
        "phases.attached_mortar.aluminate_mol_m3=40",
    ],
    "damage": ["reaction.model=depleting", "damage.enabled=true", "reaction.aluminate_mol_m3=300"],
}


def with_laws(seed: int, names: list[str]) -> tuple[str, list[str]]:
    """A 50 mm section of recycled aggregate, and the settings that give it those of `LAWS`."""
    case = f"""
        [geometry]
        width_mm = 50
        height_mm = 40
        seed = {seed}
        aggregate_fraction = 0.45
        sieves_mm = [5, 12]
        fuller_exponent = 0.5
        [mix]
        recycled_mass_share = 0.5
        [transport]
        diffusivity_mm2_s = 4e-6
        ageing_exponent = 0.15
        reference_age_days = 28
        [reaction]
        model = "first_order"
        rate_per_s = 1e-7
        rate_m3_mol_s = 3.05e-9
        aluminate_mol_m3 = 150
        [exposure]
        {"" if "jumps" in names else "concentration_mol_m3 = 367"}
        [output]
        times_days = [30, 60, 90]
    """
    return case, [setting for name in names for setting in LAWS[name]]
