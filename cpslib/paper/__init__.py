"""The paper's experiments, its published numbers, and the tests of its claims."""

from cpslib._align import align
from cpslib.paper._combiner_pools import combiner_pools
from cpslib.paper._combiner_study import COMBINER_STUDIES
from cpslib.paper._combiner_summary import CombinerComparison
from cpslib.paper._ensemble_figure import plot_ensembles
from cpslib.paper._ensembles import Ensemble, bagging, boosting, random_subspaces
from cpslib.paper._ionosphere import ionosphere_experiment
from cpslib.paper._mfeat import mfeat_classifiers, mfeat_experiment
from cpslib.paper._objects import objects_experiment
from cpslib.paper._published import published_table
from cpslib.paper._splits import split_per_class
from cpslib.paper._study import Study
from cpslib.paper._texture_clouds import texture_clouds
from cpslib.paper._textures import retrieval_precision, texture_experiment

__all__ = [
    "COMBINER_STUDIES",
    "CombinerComparison",
    "Ensemble",
    "Study",
    "align",
    "bagging",
    "boosting",
    "combiner_pools",
    "ionosphere_experiment",
    "mfeat_classifiers",
    "mfeat_experiment",
    "objects_experiment",
    "plot_ensembles",
    "published_table",
    "random_subspaces",
    "retrieval_precision",
    "split_per_class",
    "texture_clouds",
    "texture_experiment",
]
