"""Checks and runs each model N.onnx in a folder on the rows in N.in, and prints the outputs."""

import sys
from pathlib import Path

import numpy
import onnx
import onnxruntime

folder, models = Path(sys.argv[1]), int(sys.argv[2])
for i in range(models):
    path = str(folder / f"{i}.onnx")
    onnx.checker.check_model(path, full_check=True)
    session = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])
    rows = numpy.fromfile(folder / f"{i}.in", "<f4").reshape(-1, session.get_inputs()[0].shape[1])
    print(*session.run(["output"], {"input": rows})[0].ravel())
