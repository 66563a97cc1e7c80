"""An assessment to keep or to hand over: notes, a report, the patient's handout and FHIR."""
