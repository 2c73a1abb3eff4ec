"""Trained networks as the ONNX files that the app runs."""

import io
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn

from training.models.classifier.architecture import MRCG_FEATURES
from training.models.classifier.examples import LENGTH
from tutor.scoring.evidence.classifier import FRAMES

INPUTS, OUTPUTS = ("levels_db", "mel_db", "pitch"), ("frames", "steps")


def _traced(network: nn.Module, example: dict[str, Tensor], outputs: tuple[str, ...]) -> onnx.ModelProto:
    """Every input and output may be of any length in time."""
    axes = {name: {1: f"{name}_time"} for name in (*example, *outputs)}
    buffer = io.BytesIO()
    # The newer exporter freezes the time axis of a recurrent network.
    torch.onnx.export(
        network.eval(),
        tuple(example.values()),
        buffer,
        input_names=list(example),
        output_names=list(outputs),
        dynamic_axes=axes,
        opset_version=17,
        dynamo=False,
    )
    model = onnx.load_from_string(buffer.getvalue())
    for node in model.graph.node:
        node.doc_string = ""  # These hold the paths of the machine that trained it.
    return model


def export_classifier(network: nn.Module, path: Path) -> None:
    example = {"samples": torch.zeros(1, LENGTH), "mrcg": torch.zeros(1, FRAMES, MRCG_FEATURES)}
    onnx.save(_with_halved_weights(_traced(network, example, OUTPUTS)), path)


def export(network: nn.Module, path: Path) -> None:
    """The large products of matrices are stored and run in integers: a quarter of the size, in a third of the time."""
    example = torch.zeros(1, 200, 64), torch.zeros(1, 40, 80), torch.zeros(1, 40, 2)
    model = _traced(network, dict(zip(INPUTS, example, strict=True)), OUTPUTS)
    large = [
        node.name
        for node in model.graph.node
        if node.op_type == "MatMul"
        and any(part in node.name for part in ("/encoder/", "/mix/", "from_encoder"))
    ]
    # Weights of seven bits, since eight overflow on processors without VNNI.
    quantize_dynamic(model, path, ["MatMul"], per_channel=True, reduce_range=True, nodes_to_quantize=large)
    onnx.save(_with_halved_weights(onnx.load(path)), path)


def _with_halved_weights(model: onnx.ModelProto) -> onnx.ModelProto:
    """The other weights are stored in half precision; their arithmetic stays in single."""
    for tensor in model.graph.initializer:
        if tensor.data_type == onnx.TensorProto.FLOAT and np.prod(tensor.dims) > 8192:
            name = tensor.name
            tensor.CopyFrom(
                numpy_helper.from_array(numpy_helper.to_array(tensor).astype(np.float16), f"{name}.half")
            )
            model.graph.node.insert(
                0, helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT)
            )
    return model
