"""Checks the ONNX file in a folder, and runs it on the columns there.

Strings end in a zero byte, and numbers are doubles. The file "names" names the
columns "1", "2" and so on. The outputs are written row by row.
"""

import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime


def strings(path):
    return path.read_bytes().decode().split("\0")[:-1]


folder = Path(sys.argv[1])
onnx.checker.check_model(folder / "model.onnx", full_check=True)
session = onnxruntime.InferenceSession(folder / "model.onnx")
names = strings(folder / "names")

columns = {}
for port in session.get_inputs():
    path = folder / str(names.index(port.name) + 1)
    is_text = port.type == "tensor(string)"
    values = np.array(strings(path), object) if is_text else np.fromfile(path)
    columns[port.name] = values.reshape(-1, 1)

for number, values in enumerate(session.run(None, columns), 1):
    path = folder / f"output-{number}"
    if values.dtype == object:
        path.write_bytes("".join(f"{x}\0" for x in values.flat).encode())
    else:
        values.tofile(path)
