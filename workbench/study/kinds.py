"""Every feature set and model that a recipe can name."""

from typing import TypeAlias

from workbench.models.fused import Fused
from workbench.models.gmm import GMM
from workbench.models.network import Network
from workbench.models.ubm import UBM
from workbench.models.vq import VQ
from workbench.study.acoustic import Acoustic
from workbench.study.spectral import LPCC, MFCC, MelBands

AnyFeatures: TypeAlias = MFCC | LPCC | MelBands | Acoustic
AnyModel: TypeAlias = VQ | GMM | UBM | Network | Fused
