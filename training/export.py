"""A trained network as the ONNX file that the app runs."""

import io
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

from training.model import Network

INPUTS, OUTPUTS = ("levels_db", "pitch", "speaker"), ("frames", "steps")


def export(network: Network, path: Path) -> None:
    """The weights are stored in half precision, which halves the file; the arithmetic stays in single."""
    example = torch.zeros(1, 200, 64), torch.zeros(1, 40, 2), torch.zeros(1, 2)
    axes = {name: {1: f"{name}_time"} for name in (*INPUTS[:2], *OUTPUTS)}
    buffer = io.BytesIO()
    # The newer exporter freezes the time axis of a recurrent network.
    torch.onnx.export(
        network.eval(),
        example,
        buffer,
        input_names=INPUTS,
        output_names=OUTPUTS,
        dynamic_axes=axes,
        opset_version=17,
        dynamo=False,
    )
    model = onnx.load_from_string(buffer.getvalue())
    for tensor in model.graph.initializer:
        if tensor.data_type == onnx.TensorProto.FLOAT and np.prod(tensor.dims) > 8192:
            name = tensor.name
            tensor.CopyFrom(
                numpy_helper.from_array(numpy_helper.to_array(tensor).astype(np.float16), f"{name}.half")
            )
            model.graph.node.insert(
                0, helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT)
            )
    for node in model.graph.node:
        node.doc_string = ""  # These hold the paths of the machine that trained it.
    onnx.save(model, path)
