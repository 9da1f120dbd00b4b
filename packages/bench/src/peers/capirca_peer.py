"""Reads {"rules", "flows"} as JSON. Prints the first rule that each flow matches, and the mean time for a flow."""
import json
import sys
import time

from capirca.lib import aclcheck, naming, policy

job = json.load(sys.stdin)
names = naming.Naming(None)
text = "header { target:: juniper bench }\n"
for name, source, destination, source_ports, ports, protocol in job["rules"]:
    names.ParseNetworkList([f"S{name} = {source}", f"D{name} = {destination}"])
    names.ParseServiceList([f"F{name} = {source_ports}/{protocol}", f"T{name} = {ports}/{protocol}"])
    text += (
        f"term {name} {{ source-address:: S{name} destination-address:: D{name} source-port:: F{name} "
        f"destination-port:: T{name} protocol:: {protocol} action:: accept }}\n"
    )
parsed = policy.ParsePolicy(text, names)

started = time.perf_counter()
matches = [aclcheck.AclCheck(parsed, *flow).ExactMatches() for flow in job["flows"]]
ms = (time.perf_counter() - started) * 1000 / len(matches)
json.dump({"ms": ms, "rules": [found[0].term if found else None for found in matches]}, sys.stdout)
