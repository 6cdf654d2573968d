import json
import re
from pathlib import Path

import yaml
from prometheus_client import REGISTRY

from voiceflow.api.area import all_routes
from voiceflow.flow.model import CallSettings

DEPLOY = Path(__file__).parents[2] / "deploy"


def test_the_dashboard_and_the_autoscaler_name_metrics_that_exist():
    all_routes()
    exported = {metric.name for metric in REGISTRY.collect()}
    dashboard = json.loads((DEPLOY / "grafana-dashboard.json").read_text())
    queries = [target["expr"] for panel in dashboard["panels"] for target in panel["targets"]]
    for text in [*queries, (DEPLOY / "kubernetes/autoscaler.yaml").read_text()]:
        assert re.sub(r"_(total|bucket)$", "", re.search(r"voiceflow_\w+", text)[0]) in exported


def test_kubernetes_probes_open_routes_and_waits_for_the_longest_call():
    pod = next(yaml.safe_load_all((DEPLOY / "kubernetes/server.yaml").read_text()))["spec"]["template"]["spec"]
    probed = {probe["httpGet"]["path"] for name, probe in pod["containers"][0].items() if name.endswith("Probe")}
    assert probed <= {route.path for route in all_routes() if route.role == "public"}
    assert pod["terminationGracePeriodSeconds"] > CallSettings().max_seconds
