"""The textbook approach: the same stack as a StackingClassifier, explained by `lime` at its defaults."""

from lime.lime_tabular import LimeTabularExplainer
from sklearn.ensemble import StackingClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

from lungrisk.learning.encoding import Encoder
from lungrisk.learning.learners import MONOTONE_LEARNERS
from lungrisk.patients.survey import survey
from lungrisk.patients.survey.columns import BINARY, SURVEY


def fitted_stack():
    columns = Encoder(survey().features).fit(survey().X).columns_
    members = [(learner.name, learner.make(0, columns)) for learner in MONOTONE_LEARNERS]
    # scikit-learn cannot clone a CatBoost model whose constraints are a list.
    catboost = members[1][1]
    catboost.set_params(
        monotone_constraints=str(tuple(catboost.get_param("monotone_constraints"))).replace(" ", "")
    )
    return make_pipeline(MinMaxScaler(), StackingClassifier(members)).fit(survey().X, survey().y)


def lime_explainer():
    categorical = [SURVEY.index(name) for name in BINARY]
    return LimeTabularExplainer(survey().X, feature_names=SURVEY, categorical_features=categorical)


def score_and_explain(stack, explainer, row):
    explanation = explainer.explain_instance(row, stack.predict_proba, num_features=len(SURVEY))
    return 100 * explanation.predict_proba[1], explanation.as_list()
