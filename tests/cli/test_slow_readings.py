"""A reading that is slow to arrive shows the moment it was taken, however much time has passed."""

import itertools
import time

from harness import wait_until
from harness.yard import PATIENT, only

TEMPO = 50
# An unanswered write is given twice the 30 seconds that VK Cloud takes to show one.
TIME_TO_SHOW = 2 * 30 / TEMPO


@only("vkcloud")
def test_a_write_is_not_sent_again_on_the_word_of_a_slow_reading(yard):
    sandbox, cluster = yard.sandbox, f"/clusters/{yard.group('search')['json']['cluster_id']}"
    yard.ctl.env["NODEYARD_TEMPO"] = str(TEMPO)
    yard.join("vkcloud")
    sandbox.delete("requests")
    yard.ctl("apply", "search", "--label", "round=one", "--yes", *PATIENT)
    before_write = itertools.takewhile(lambda it: not it["write"], sandbox.get("requests"))
    readings = sum(cluster in it["path"] for it in before_write)

    sandbox.delete("requests")
    sandbox.post("clock", {"speed": 0})
    sandbox.post("faults", {"kind": "drop", "when": "after", "write": True, "times": 1})
    # A look for the write reads the cluster before the group and after it. The second is held.
    sandbox.post("faults", {"kind": "hang", "when": "after", "path": cluster, "skip": readings + 1})
    process = yard.ctl.start("apply", "search", "--label", "round=two", "--yes", *PATIENT)
    wait_until(lambda: sandbox.get("faults")[1]["hits"], "the reading to be held")
    time.sleep(TIME_TO_SHOW)
    sandbox.post("clock", {"speed": 400, "advanceSeconds": 1000})
    sandbox.delete("faults")

    process.communicate(timeout=120)
    assert (process.returncode, len(yard.writes())) == (0, 1)
