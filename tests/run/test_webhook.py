import socket
import threading
import time
from contextlib import contextmanager, suppress

import pytest

from dupcrawl.run.webhook import post, send_summary
from tests.support.sites import Reply, redirect, serving

SUMMARY = {"status": "complete"}


@contextmanager
def dripping(opening):
    """A server that answers one request with `opening`, and then with a byte now and then."""

    def drip():
        with suppress(OSError), listener.accept()[0] as peer:
            peer.sendall(opening)
            while not has_ended.is_set():
                peer.sendall(b".")
                time.sleep(0.02)

    has_ended = threading.Event()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=drip, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        finally:
            has_ended.set()


@pytest.mark.parametrize("opening", [b"HTTP/1.1 200 OK\r\nX-Slow: ", b"HTTP/1.1 200 OK\r\n\r\n"])
def test_the_time_limit_holds_for_the_whole_answer(opening):
    with dripping(opening) as url, pytest.raises(TimeoutError, match="no whole answer"):
        post(url, b"{}", "application/json", seconds=0.3)


def test_a_webhooks_body_is_not_waited_for(caplog):
    with dripping(b"HTTP/1.1 200 OK\r\n\r\n") as url:
        send_summary(url, SUMMARY)
    assert caplog.text == ""


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_a_redirect_is_reported_and_not_followed(status, caplog):
    with serving({"/t0ken": redirect("/moved", status), "/moved": Reply()}) as server:
        send_summary(f"{server.origin}/t0ken", SUMMARY)
    assert server.requested == ["/t0ken"]
    assert f"redirects with {status}" in caplog.text
    assert "t0ken" not in caplog.text


def test_see_other_is_a_receipt_and_a_password_may_hold_a_bracket(caplog):
    with serving({"/": redirect("/receipt", 303)}) as server:
        send_summary(server.origin.replace("//", "//ann:a[b@"), SUMMARY)
    assert (server.posted, caplog.text) == ([b'{"status":"complete"}'], "")
    assert server.headers[0]["Authorization"] == "Basic YW5uOmFbYg=="
