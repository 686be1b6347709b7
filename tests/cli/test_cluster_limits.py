"""A cluster that says too much is cut off, and the refusal names the limit."""

from harness.kubeconfig import kubeconfig
from harness.network import Handler, Server
from harness.yard import only

pytestmark = only("vkcloud")
SAME_PAGE = b'{"metadata": {"continue": "same"}, "items": []}'


def endless(request: Handler) -> None:
    request.send_response(200)
    request.end_headers()
    while True:
        request.wfile.write(b" " * (1 << 20))


def test_a_reply_that_is_too_large_or_deep_and_a_list_with_no_end_are_refused(ctl, yard, tmp_path):
    yard.join("vkcloud")
    file, name = tmp_path / "kubeconfig", yard.row("search")["cluster"]
    opening = ["access", "on", name, "--context", "a", "--kubeconfig", file]
    for answer, refusal, requests in [
        (endless, "over the limit of 64 MiB", 1),
        (lambda it: it.reply(200, b"[" * 100_000), "nested over 64 levels deep", 1),
        (lambda it: it.reply(200, SAME_PAGE), "a page token that it had already given", 2),
    ]:
        with Server() as cluster:
            cluster.answer = answer
            file.write_text(kubeconfig("a", {"server": cluster.url}, {}))
            assert refusal in ctl(*opening, status=1).stderr
            assert len(cluster.seen) == requests
