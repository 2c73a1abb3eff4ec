"""Trainable weights, read back from the ONNX files that the app runs."""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import nn


def restore(network: nn.Module, path: Path) -> set[str]:
    """Load the weights that the file has for this network. Returns the names of the rest, which stay as they are."""
    graph = onnx.load(path).graph
    stored = {each.name.removesuffix(".half"): numpy_helper.to_array(each) for each in graph.initializer}
    weights = dict(stored)
    for node in graph.node:
        if node.op_type == "Identity" and node.input[0] in stored:  # Equal tensors are stored once.
            weights[node.output[0]] = stored[node.input[0]]
        elif node.op_type in ("MatMul", "MatMulInteger") and node.input[1] in stored:
            matrix = stored[name := node.input[1]]
            if node.op_type == "MatMulInteger":
                scale = stored[name.removesuffix("quantized") + "scale"]
                matrix = (matrix.astype(np.float32) - stored[node.input[3]]) * scale
            weights[f"{_module(node)}.weight"] = matrix.T
        elif node.op_type == "GRU":
            inputs, hidden, biases = (stored[name] for name in node.input[1:4])
            for direction, suffix in enumerate(("l0", "l0_reverse")):
                parts = inputs[direction], hidden[direction], *np.split(biases[direction], 2)
                for name, part in zip(("weight_ih", "weight_hh", "bias_ih", "bias_hh"), parts, strict=True):
                    update, reset, new = np.split(part, 3)  # PyTorch orders the gates otherwise.
                    weights[f"{_module(node)}.{name}_{suffix}"] = np.concatenate([reset, update, new])
    own = network.state_dict()
    found = {name: torch.tensor(weights[name].astype(np.float32)) for name in own if name in weights}
    network.load_state_dict(found, strict=False)
    return {name for name, _ in network.named_parameters()} - set(found)


def _module(node: onnx.NodeProto) -> str:
    """From "/late/late.0/mix/mix.1/MatMul" to "late.0.mix.1"."""
    scopes = node.name.split("/")[1:-1]
    following = [*scopes[1:], ""]
    return ".".join(
        each for each, then in zip(scopes, following, strict=True) if not then.startswith(f"{each}.")
    )
