"""The short soak. It ends as soon as every kind of fault has struck and every act was done."""

import pytest

from soak.groups import PROVIDERS
from soak.sitting import sitting


@pytest.mark.parametrize("provider", PROVIDERS, ids=lambda it: it.id)
def test_random_work_under_every_kind_of_fault_keeps_the_promises(provider, tmp_path):
    with sitting(tmp_path, provider, f"short/{provider.id}", flipped=False) as it:
        # It raises at the first broken promise, and if any kind of fault or act never comes.
        it.run(20)
