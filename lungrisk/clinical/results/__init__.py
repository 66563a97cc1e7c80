"""The models of an assessment. One that is listed here appears on the page, in every record and in lists."""

from lungrisk.clinical.results.chance import ChanceModel
from lungrisk.clinical.results.fitted import FittedModel
from lungrisk.clinical.results.nodule import NoduleModel
from lungrisk.clinical.results.screening import ScreeningModel
from lungrisk.clinical.results.types import Model

MODELS: tuple[type[Model], ...] = (ChanceModel, ScreeningModel, NoduleModel, FittedModel)
