"""A port of the counter game in support/ports.py, with the flaws named on its command line."""

import itertools
import json
import os
import subprocess
import sys
import time
from pathlib import Path

FLAWS = set(sys.argv[1:])
BAD_SEED = 3
RUNS = itertools.count(1)


def digest(total):
    if "object_digests" in FLAWS:
        return {"total": float(total), "over": total >= 10}
    return json.dumps({"over": total >= 10, "total": total}, separators=(",", ":"))


def run(seed, params, actions):
    total = max(seed % 2147483647, 1) * 48271 % 2147483647 % 3
    trace = [digest(total)]
    for step, (_, amount) in enumerate(actions, 1):
        in_list = 1 <= amount <= 3 or "takes_any_amount" in FLAWS
        allowed = total + amount != 7 or "forgets_the_guard" in FLAWS
        running = total < 10 or "plays_on_when_over" in FLAWS
        if not (in_list and allowed and running) or ("refuses_step_2" in FLAWS and step == 2):
            return {"refused": step}
        if "throws_at_step_2" in FLAWS and step == 2:
            return {"error": "nil value"} | ({} if "omits_the_step" in FLAWS else {"step": step})
        total += amount
        if total > params["cap"] and "ignores_bounds" not in FLAWS:
            return {"fault": "index" if "wrong_fault" in FLAWS else "bounds", "step": step}
        slips = ("slips_at_step_2" in FLAWS and step == 2) or ("drifts" in FLAWS and step >= 2)
        trace.append(digest(total + slips))
    if "shares_its_trace" in FLAWS:
        trace = [trace[-1]] * len(trace)
    if "wavers" in FLAWS:
        trace = [digest(-next(RUNS))] * len(trace)
    if "no_trace" in FLAWS:
        return {"digest": trace[-1]}
    return {"digest": trace[-1], "trace": trace[1:] if "short_trace" in FLAWS else trace}


def misbehave():
    print("about to go wrong", file=sys.stderr, flush=True)
    if "crashes" in FLAWS:
        sys.exit(9)
    if "hangs" in FLAWS:
        time.sleep(600)
    while "floods" in FLAWS:
        sys.stdout.write("x" * 2**20)
    if "prints_junk" in FLAWS:
        print("DEBUG total=3")
    if "wrong_id" in FLAWS:
        print('{"id": 999, "digest": "{}"}')
    if "empty_reply" in FLAWS:
        print("{}")


def answer(request):
    if request["cmd"] == "hello":
        can = [] if "cannot_refuse" in FLAWS else ["refuse"]
        return {"protocol": 2 if "wrong_protocol" in FLAWS else 1, "can": can}
    if request["cmd"] == "load":
        return {"skip": "not my game"} if "skips" in FLAWS else {"ok": "fails_load" not in FLAWS}
    if request["seed"] == BAD_SEED or "at_every_seed" in FLAWS:
        misbehave()
    reply = run(request["seed"], request["params"], request["actions"])
    if "writes_empty_members" in FLAWS:
        return {"digest": None, "trace": None, "fault": "", "error": "", "refused": 0} | reply
    return reply


if "prints_a_banner" in FLAWS:
    print('Engine v1.0\n\n{"level": "info"}')
if "leaves_a_child" in FLAWS:
    child = subprocess.Popen(["sleep", "600"])
    with Path(os.environ["COUNTER_PIDS"]).open("a") as file:
        print(os.getpid(), child.pid, file=file)
for line in sys.stdin:
    request = json.loads(line)
    reply = answer(request) | ({} if "no_ids" in FLAWS else {"id": request["id"]})
    print(json.dumps(reply), flush=True)
