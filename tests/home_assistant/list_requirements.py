"""Run by Home Assistant's Python: prints what it would otherwise install while it starts."""

import json
from pathlib import Path

import homeassistant
from homeassistant.bootstrap import DEFAULT_INTEGRATIONS

package = Path(homeassistant.__file__).parent
waiting, seen = {*DEFAULT_INTEGRATIONS, "mobile_app", "mqtt", "recorder"}, set()
print(f"--constraint {package / 'package_constraints.txt'}")
while waiting:
    seen.add(name := waiting.pop())
    manifest = json.loads((package / "components" / name / "manifest.json").read_text())
    waiting |= {*manifest.get("dependencies", ()), *manifest.get("after_dependencies", ())} - seen
    if name != "frontend":  # installed already, in any version
        print(*manifest.get("requirements", ()), sep="\n")
