"""An upgrade leaves the cached fleet there to browse."""

import json
import lzma
from pathlib import Path

from harness.damage import execute

FORMAT_2 = Path(__file__).parent.with_name("stored") / "cache-2.db.xz"


def test_a_cache_of_format_2_opens_with_every_group_and_its_nodes(ctl, yard, data_dir):
    yard.link("yc-prod")
    cache = data_dir / "cache.db"
    cache.write_bytes(lzma.decompress(FORMAT_2.read_bytes()))
    sql = "SELECT row, nodes, resource FROM resources WHERE ref LIKE '%/group/%'"
    stored = [[json.loads(it or "null") for it in columns] for columns in execute(cache, sql)]

    listed = {it["ref"]: it for it in ctl.json("list")}
    assert len(listed) == len(stored) == 30
    for row, nodes, resource in stored:
        for key in ("name", "state", "scale", "labels", "taints", "price", "upkeep", "ready"):
            assert listed[row["ref"]][key] == row[key]
        if row["account"] == "yc-prod":
            shown = ctl.json("show", row["ref"])
            assert (shown["nodeList"], shown["raw"]) == (nodes, resource["raw"])
    assert "vision-q" in ctl("findings").stdout
