"""An invented cohort, to try the steps on. It has what real ones have: blanks, repeat visits and a leak."""

import numpy as np
import pandas as pd


def invented_cohort(rows: int = 4000, seed: int = 0, extra_features: int = 0) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    patient = np.sort(rng.integers(int(rows * 1.5), size=rows))

    def lasting(values: np.ndarray) -> np.ndarray:
        """The same at each of a patient's visits."""
        return values[np.searchsorted(patient, patient)]

    def yes(share: float | np.ndarray) -> np.ndarray:
        return rng.random(rows) < share

    age, male = lasting(rng.normal(63, 10, rows).clip(40, 92).round()), lasting(yes(0.5))
    status = lasting(rng.choice(["never", "former", "current"], rows, p=[0.4, 0.4, 0.2]))
    pack_years = lasting(np.where(status == "never", 0, (rng.gamma(2, 14, rows) + 1).round()))
    route = rng.choice(["GP", "Emergency", "Clinic"], rows, p=[0.6, 0.1, 0.3])
    cough, haemoptysis, weight_loss = yes(0.2 + 0.2 * (status == "current")), yes(0.03), yes(0.08)
    crp, haemoglobin = rng.lognormal(1.3, 1, rows).round(1), rng.normal(13.2 + male, 1.3).round(1)
    extras = rng.normal(size=(rows, extra_features)).round(2)
    log_odds = (
        -5.9
        + 0.05 * (np.minimum(age, 78) - 63)
        + 0.25 * np.sqrt(pack_years)
        + 0.5 * cough
        + 2 * haemoptysis
        + weight_loss * (0.6 + 0.9 * (crp > 8))
        + 0.4 * np.log(crp + 1)
        + 0.5 * np.maximum(12.5 - haemoglobin, 0)
        + 0.7 * (route == "Emergency")
        + 0.3 * np.tanh(extras[:, :4]).sum(axis=1)
    )
    cancer = yes(1 / (1 + np.exp(-log_odds)))
    words = np.array(["no", "yes"])
    return pd.DataFrame(
        {
            "Patient ID": np.char.zfill(patient.astype(str), 7),
            "Age": age.astype(int),
            "Sex": np.where(male, "M", "F"),
            "Smoking status": status,
            "Pack-years": np.where(yes(0.1), np.nan, pack_years),
            "Cough": words[cough * 1],
            "Haemoptysis": words[haemoptysis * 1],
            "Weight loss": np.where(yes(0.15), "", words[weight_loss * 1]),
            "CRP": np.where(yes(0.25), np.nan, crp),
            "Haemoglobin": np.where(yes(0.1), np.nan, haemoglobin),
            "Route": route,
            **{f"Marker {number}": values for number, values in enumerate(extras.T, 1)},
            "Stage": np.where(cancer, rng.choice(["I", "II", "III", "IV"], rows), ""),
            "Lung cancer": words[cancer * 1],
        }
    )
