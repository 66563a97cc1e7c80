"""The textbook approach: the same stack as a StackingClassifier, explained by `lime` at its defaults."""

from lime.lime_tabular import LimeTabularExplainer
from sklearn.ensemble import StackingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

from lungrisk.learning.encoding import Encoder
from lungrisk.learning.learners import MONOTONE_LEARNERS, TREE_LEARNERS
from lungrisk.patients.survey import survey
from lungrisk.patients.survey.columns import BINARY, SURVEY


def _make_clonable(catboost):
    """scikit-learn cannot clone a CatBoost model whose constraints are a list."""
    signs = ",".join(map(str, catboost.get_param("monotone_constraints")))
    catboost.set_params(monotone_constraints=f"({signs})")


def fitted_stack():
    columns = Encoder(survey().features).fit(survey().X).columns_
    members = [(learner.name, learner.make(0, columns)) for learner in MONOTONE_LEARNERS]
    _make_clonable(members[1][1])
    return make_pipeline(MinMaxScaler(), StackingClassifier(members)).fit(survey().X, survey().y)


def tree_stack(cohort):
    """The same four tree learners and a plain regression; with the encoded rows, and which columns are flags."""
    encoder = Encoder(cohort.features).fit(cohort.X)
    X, members = encoder.transform(cohort.X), [("lr", LogisticRegression(solver="newton-cholesky"))]
    members += [(m.name, m.make(0, encoder.columns_, int(cohort.y.sum()))) for m in TREE_LEARNERS[1:]]
    _make_clonable(members[1][1])
    flags = [position for position, column in enumerate(encoder.columns_) if column.is_flag]
    return StackingClassifier(members, n_jobs=-1).fit(X, cohort.y), X, flags


def lime_explainer():
    categorical = [SURVEY.index(name) for name in BINARY]
    return LimeTabularExplainer(survey().X, feature_names=SURVEY, categorical_features=categorical)


def score_and_explain(stack, explainer, row):
    explanation = explainer.explain_instance(row, stack.predict_proba, num_features=len(SURVEY))
    return 100 * explanation.predict_proba[1], explanation.as_list()
