import numpy as np
import pytest

from workbench.corpus.tokens import Token
from workbench.report.signals.inspection import Features, Inspection
from workbench.report.signals.recording import Recording


@pytest.fixture(scope="session")
def inspect():
    """Makes an inspection of samples. Its `reads` are the numbers of samples that it has asked for."""

    def make(samples, rate=16000, **labels):
        samples, reads = np.asarray(samples, np.float32), []
        token = Token(**{"speaker": "a"} | labels, rate=rate, length=len(samples))

        def source(start, stop):
            reads.append(stop - start)
            return samples[start:stop]

        inspection = Inspection(token, Recording(token, source), Features.of([token, token]))
        inspection.reads = reads
        return inspection

    return make
