"""pexpect over OpenSSH, as shipped or tuned. scripted.ts describes the protocol."""
import base64
import os
import sys
import time

import pexpect

tuned = sys.argv[1] == "tuned"
child = None


def read_reply():
    parts = []
    while True:
        at_pager = child.expect([rb"fw1:/\w*> $", rb"\) ---$"])
        parts.append(child.before)
        if not at_pager:
            return b"".join(parts)
        child.send(" ")


for job in sys.stdin:
    job = job.strip()
    if job == "connect" and child:
        child.close()
    started = time.perf_counter()
    if job == "connect":
        child = pexpect.spawn(os.environ["PEER_SSH"], **({"maxread": 65536, "searchwindowsize": 64} if tuned else {}))
        if tuned:
            child.delaybeforesend = None
            child.delayafterread = None
        child.expect("password: ")
        child.sendline(os.environ["PEER_PASSWORD"])
        output = read_reply()
    else:
        for line in job.split("|"):
            child.send(line + "\r")
            output = read_reply()
    print((time.perf_counter() - started) * 1000, base64.b64encode(output).decode(), flush=True)
