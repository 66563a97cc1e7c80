"""Building a bundle, and comparing and evaluating models on a cohort."""
