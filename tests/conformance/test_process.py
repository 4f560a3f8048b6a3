import os
import shutil
import sys
import time

import pytest

from playspec._workers import node
from playspec._workers.errors import HostError
from playspec._workers.process import JsonLinesProcess
from support.units import is_alive

ECHO = "for line in sys.stdin: print(line.strip(), flush=True)"


def child(script, *arguments, **options):
    command = [sys.executable, "-S", "-c", f"import os, sys, time\n{script}", *arguments]
    return JsonLinesProcess("port", command, **options)


def test_text_survives_and_lines_split_on_newline_only():
    with child(ECHO, env={**os.environ, "PYTHONUTF8": "1"}) as process:
        assert process.request({"text": "骰\u2028子\n"}) == {"text": "骰\u2028子\n"}


def test_a_request_larger_than_the_pipe_gets_through():
    with child(ECHO) as process:
        assert len(process.request({"text": "x" * 2_000_000})["text"]) == 2_000_000


def test_banners_and_stderr_are_only_a_log():
    noise = """print('Engine v3'); print('{"level": "info"}'); sys.stderr.write('x' * 10**6)\n"""
    with child(noise + ECHO) as process:
        assert process.request({"n": 1}) == {"n": 1}


def test_a_crash_names_the_status_the_log_and_the_request_and_then_restarts():
    script = "for line in sys.stdin:\n if 'boom' in line: sys.exit('out of cheese')\n print(line)"
    with child(script + "; sys.stdout.flush()") as process:
        process.request({})
        with pytest.raises(HostError, match="port exited with status 1") as raised:
            process.request({"cmd": "boom"})
        assert "out of cheese" in raised.value.log
        assert "boom" in raised.value.request
        assert process.request({"n": 2}) == {"n": 2}


@pytest.mark.parametrize(
    ("script", "complaint"),
    [
        ("while True: print('banner')", "flooded"),
        ("while True: print()", "flooded"),
        ("while True: sys.stdout.write('x' * 4096)", "over 10,000 bytes"),
        ("""print('{"protocol": 1}'); print('junk'); input(); input()""", "not a JSON object"),
        ("""print('{"protocol": 1}'); print('[' * 9000); input(); input()""", "not a JSON object"),
        ("""print('{"protocol": 1, "id": 99}'); input()""", "id of another"),
        ("os.kill(os.getpid(), 9)", "killed by signal 9"),
    ],
)
def test_misbehaviour_is_named(script, complaint):
    with child(script, max_line_bytes=10_000) as process, pytest.raises(HostError, match=complaint):
        process.request({})
        process.request({})


def test_a_host_that_never_reads_hangs_no_longer_than_the_timeout():
    with child("time.sleep(60)") as process, pytest.raises(HostError, match="hung"):
        process.request({"text": "x" * 2_000_000}, timeout_sec=0.3)


@pytest.mark.parametrize("ending", ["sys.exit(4)", "print(input(), flush=True); input()"])
def test_no_grandchild_is_left_behind(ending):
    script = "pid = os.fork()\nif not pid: time.sleep(60)\nprint(pid, file=sys.stderr)\n" + ending
    with child(script) as process:
        try:
            process.request({})
        except HostError as error:
            assert "status 4" in error.message
    grandchild = int(process.log.split()[0])
    deadline = time.monotonic() + 10
    while is_alive(grandchild):
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_host_may_talk_over_a_loopback_socket():
    script = (
        "import socket\nhost, port = sys.argv[1].split(':')\nprint('chatter')\n"
        "link = socket.create_connection((host, int(port)))\n"
        "for line in link.makefile('rb'): link.sendall(line)"
    )
    with child(script, "{address}") as process:
        assert [process.request({"n": n}) for n in (1, 2)] == [{"n": 1}, {"n": 2}]
    assert process.log == "chatter"


def test_a_missing_program_cannot_start(tmp_path):
    with pytest.raises(HostError, match=r"could not start: .*absent"):
        JsonLinesProcess("port", [str(tmp_path / "absent")]).request({})


def test_without_node_on_the_path_the_kernel_runs_on_playwrights(monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda name: None)
    assert "playwright" in node.find_node()
    with node.NodeKernel() as kernel:
        assert kernel.request({"cmd": "hello", "protocol": 1})["protocol"] == 1


@pytest.mark.parametrize("script", ["echo v12.22.9", "exit 1"])
def test_a_node_that_is_old_or_broken_gives_way_to_playwrights(tmp_path, monkeypatch, script):
    (tmp_path / "node").write_text(f"#!/bin/sh\n{script}\n")
    (tmp_path / "node").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "playwright" in node.find_node()
