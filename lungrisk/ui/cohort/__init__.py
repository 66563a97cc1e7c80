"""The page on which a researcher brings her own cohort."""
