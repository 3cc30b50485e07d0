"""A run's methods in words, for the report."""

from workbench.core.text import counted
from workbench.study.recipe import System
from workbench.study.record import Run
from workbench.study.weightings import MEANINGS

REFERENCES = (
    "Chen, F. (1997). Speaker Information Enhancement. PhD thesis, University of Alberta.",
    "Espy-Wilson, C. Y., Manocha, S. & Vishnubhotla, S. (2006). A new set of features for text-independent speaker "
    "identification. Proc. Interspeech.",
)


def _set_up(system: System) -> str:
    features, model = system.features, system.model
    speech = "between the word's endpoints" if features.speech == "word" else "in the frames over an energy threshold"
    sizes = [f"{getattr(model, size)} {size}" for size in ("codewords", "components") if hasattr(model, size)]
    return (
        f"{features.title} ({counted(len(features.names()), 'column')}), every 10 ms at {features.rate:,} Hz {speech}. "
        f"{', '.join([model.title, *sizes])}, trained on the {system.train.replace('+', ' and ')} tokens."
    )


def methods(run: Run) -> str:
    design, set_ups = run.design, dict[str, list[str]]()
    for name, system in run.recipe.systems.items():
        set_ups.setdefault(_set_up(system), []).append(name)
    task = "text-dependent (Chen 1997)" if any(design.words) else "text-independent (Espy-Wilson et al. 2006)"
    sentences = [
        f"Identification was closed-set and {task}.",
        design.in_words,
        *(f"{', '.join(names)}: {set_up}" for set_up, names in set_ups.items()),
    ]
    if run.information:
        sentences.append(
            "Following Chen (1997), information was measured on the measure tokens by leaving out each part of the "
            "features in turn, without retraining."
        )
    weightings = {name: MEANINGS[s.weighting] for name, s in run.recipe.systems.items() if s.weighting in MEANINGS}
    sentences += [f"Weighting {name}: {meaning[0].lower()}{meaning[1:]}" for name, meaning in weightings.items()]
    if any(outcome.calibration for outcome in run.outcomes):
        sentences.append(
            "Likelihood ratios and the open-set threshold were fitted by logistic regression within the enrol and "
            "measure tokens, retraining in folds that held out tokens, and speakers as strangers."
        )
    sentences.append(
        "Test tokens were only scored. Intervals are 95%, from resampling speakers for a group and tokens for one "
        "speaker. Systems were compared with the first by a paired permutation test with Holm's correction."
    )
    return " ".join(sentences)
