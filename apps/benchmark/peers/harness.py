"""Runs one task of a peer script: reads request.json and writes response.json in the working folder."""

import json
import math
import re
import runpy
import sys
from time import perf_counter

import numpy as np


def load_array(value):
    return np.fromfile(value["arrayFile"], dtype=value["type"]) if "arrayFile" in value else value


with open("request.json") as file:
    request = json.load(file, object_hook=load_array)
rule = request["rule"]


def peak_bytes():
    if sys.platform != "linux":
        return None
    with open("/proc/self/status") as status:
        return 1024 * int(re.search(r"VmHWM:\s*(\d+)", status.read())[1])


def measure(work):
    """Returns the timing of work() and its last result."""
    start, runs = perf_counter(), 0
    while perf_counter() - start < rule["warmUpSeconds"]:
        value = work()
        runs += 1
    batch = math.ceil(rule["sampleSeconds"] * runs / (perf_counter() - start))
    start, samples = perf_counter(), []
    while len(samples) < rule["leastRepeats"] or (
        len(samples) < rule["mostRepeats"] and perf_counter() - start < rule["totalSeconds"]
    ):
        before = perf_counter()
        for _ in range(batch):
            value = work()
        samples.append((perf_counter() - before) / batch)
    return {"sampleSeconds": samples, "peakBytes": peak_bytes()}, value


task = runpy.run_path(sys.argv[1], {"measure": measure})[request["task"]]
result = task(**request["input"])
with open("response.json", "w") as file:
    json.dump(result, file, default=lambda array: array.tolist())
