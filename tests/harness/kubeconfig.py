import json


def kubeconfig(context: str, cluster: dict, user: dict) -> str:
    """The text of a kubeconfig with that one context."""
    config = {
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": context,
        "contexts": [{"name": context, "context": {"cluster": "a", "user": "a"}}],
        "clusters": [{"name": "a", "cluster": cluster}],
        "users": [{"name": "a", "user": user}],
    }
    return json.dumps(config)
