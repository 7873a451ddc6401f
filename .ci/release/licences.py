"""Usage: licences.py TARGET

Prints the licences of the crates that candlint depends on for TARGET.
"""

import json
import subprocess
import sys
from pathlib import Path


def cargo(*args):
    return subprocess.check_output(["cargo", *args, "--locked"], encoding="utf-8")


target = sys.argv[1]
# `cargo metadata` alone also lists crates that only tests or unused features need.
tree = cargo("tree", "--target", target, "--edges", "normal,no-proc-macro", "--prefix", "none")
used = {tuple(line.split()[:2]) for line in tree.splitlines()}
metadata = json.loads(cargo("metadata", "--format-version", "1", "--filter-platform", target))

sys.stdout.reconfigure(encoding="utf-8")
crates_by_text = {}
for crate in metadata["packages"]:
    name, version = crate["name"], crate["version"]
    if crate["source"] is None or (name, f"v{version}") not in used:
        continue
    # A few crates ship no licence file, so this line is their only notice.
    holders = ", ".join(crate["authors"]) or "its authors"
    print(f"{name} {version}: {crate['license']}, by {holders}, https://crates.io/crates/{name}/{version}")
    for path in sorted(Path(crate["manifest_path"]).parent.rglob("*")):
        is_notice = path.name.upper().startswith(("LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE"))
        if is_notice and path.is_file():
            text = path.read_text(encoding="utf-8", errors="replace").strip()
            crates_by_text.setdefault(text, set()).add(name)

for text, names in crates_by_text.items():
    print(f"\n==== {', '.join(sorted(names))} ====\n\n{text}")
