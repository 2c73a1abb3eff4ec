"""These need `training/requirements.txt`, which the app's own environment lacks."""

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from safetensors.torch import load_file, save_file  # noqa: E402

from training.models import network as training  # noqa: E402
from training.models.architecture import Network  # noqa: E402
from training.models.encoder import LAYERS, Encoder  # noqa: E402
from training.models.export import INPUTS, export  # noqa: E402
from training.models.restore import restore  # noqa: E402
from tutor.resources import MODELS  # noqa: E402
from tutor.scoring.evidence.network import CONTEXT_FRAMES, FILE, WINDOW_FRAMES, session  # noqa: E402


@pytest.fixture(scope="module")
def whisper(tmp_path_factory):
    """A file laid out as Whisper's, with random weights, so that the tests download nothing."""
    torch.manual_seed(0)
    shapes = {"conv1": (512, 80, 3), "conv2": (512, 512, 3), "embed_positions": (1500, 512)}
    for index in range(LAYERS):
        layer = {f"self_attn.{name}_proj": (512, 512) for name in ("q", "k", "v", "out")}
        layer |= {
            "fc1": (2048, 512),
            "fc2": (512, 2048),
            "self_attn_layer_norm": (512,),
            "final_layer_norm": (512,),
        }
        shapes |= {f"layers.{index}.{name}": shape for name, shape in layer.items()}
    weights = {
        f"{name}.weight": torch.randn(shape) / np.prod(shape[1:]) ** 0.5 for name, shape in shapes.items()
    }
    weights |= {
        f"{name}.bias": torch.randn(shape[0]) / 10 for name, shape in shapes.items() if "k_proj" not in name
    }
    path = tmp_path_factory.mktemp("whisper") / "model.safetensors"
    save_file({f"model.encoder.{name}": tensor for name, tensor in weights.items()}, path)
    return path


def test_the_encoder_computes_what_whispers_layers_do(whisper):
    stored = {name.removeprefix("model.encoder."): tensor for name, tensor in load_file(whisper).items()}
    encoder, mel = Encoder().eval(), torch.randn(2, 80, 50)
    encoder.load_pretrained(whisper)

    x = mel
    for name, stride in (("conv1", 1), ("conv2", 2)):
        x = torch.nn.functional.gelu(
            torch.conv1d(x, stored[f"{name}.weight"], stored[f"{name}.bias"], stride, 1)
        )
    layer = torch.nn.TransformerEncoderLayer(512, 8, 2048, 0, "gelu", batch_first=True, norm_first=True)
    names = {"linear1": "fc1", "linear2": "fc2", "norm1": "self_attn_layer_norm", "norm2": "final_layer_norm"}
    names["self_attn.out_proj"] = "self_attn.out_proj"
    layer.load_state_dict(
        {
            f"{new}.{kind}": stored[f"layers.0.{old}.{kind}"]
            for new, old in names.items()
            for kind in ("weight", "bias")
        }
        | {
            f"self_attn.in_proj_{kind}": torch.cat(
                [stored.get(f"layers.0.self_attn.{part}_proj.{kind}", torch.zeros(512)) for part in "qkv"]
            )
            for kind in ("weight", "bias")
        }
    )
    wanted = layer(x.transpose(1, 2) + stored["embed_positions.weight"][:25])
    torch.testing.assert_close(encoder(40 * (mel.transpose(1, 2) - 1.1), 0)[0], wanted, atol=1e-3, rtol=0)


def test_the_exported_network_agrees_with_pytorch_at_several_lengths(tmp_path):
    torch.manual_seed(0)
    network = Network()
    torch.nn.init.normal_(network.fine[-1].weight, std=0.1)
    export(network, tmp_path / "network.onnx")
    exported = type(session(FILE))(tmp_path / "network.onnx")
    for frames in (8, 40, 102, WINDOW_FRAMES + 2 * CONTEXT_FRAMES + 2):
        inputs = (
            torch.randn(1, 5 * frames, 64) * 10 - 30,
            torch.randn(1, frames, 80) * 10 - 30,
            torch.rand(1, frames, 2),
        )
        outputs = exported.run(
            None, {name: value.numpy() for name, value in zip(INPUTS, inputs, strict=True)}
        )
        for got, wanted in zip(outputs, network(*inputs), strict=True):
            np.testing.assert_allclose(got, wanted.detach(), atol=0.1)  # It rounds to eight bits.


@pytest.fixture
def few_clips(shared, few_utterances, monkeypatch):
    monkeypatch.setattr(training, "load_utterances", lambda *_: few_utterances)
    monkeypatch.setattr(training, "WATCHED", {"syllables": 100})
    return shared / "corpus"


def test_the_shipped_weights_come_back_whole_and_export_as_they_were(tmp_path):
    network = Network()
    assert restore(network, MODELS / FILE) == set()
    export(network, tmp_path / FILE)
    rng = np.random.default_rng(0)
    shapes = (1, 300, 64), (1, 60, 80), (1, 60, 2)
    inputs = {
        name: rng.normal(size=shape).astype(np.float32) for name, shape in zip(INPUTS, shapes, strict=True)
    }
    again = type(session(FILE))(tmp_path / FILE).run(None, inputs)
    for got, wanted in zip(again, session(FILE).run(None, inputs), strict=True):
        np.testing.assert_allclose(got, wanted, atol=0.02)


def test_training_from_whisper_is_seeded(few_clips, whisper, tmp_path):
    def trained(name):
        (tmp_path / name).mkdir()
        recipe = training.Recipe(2, batch=2, mark_examples=9, reuse=1, encoder_rate=1e-5, whisper=whisper)
        return training.train_network(few_clips, tmp_path / name, recipe).state_dict()

    torch.testing.assert_close(trained("first"), trained("again"))


def test_training_goes_on_from_the_shipped_model_and_from_its_checkpoint(few_clips, tmp_path):
    def trained(steps):
        return training.train_network(
            few_clips, tmp_path, training.Recipe(steps, batch=2, mark_examples=9, start_from=MODELS)
        )

    start, checkpoint = Network(), tmp_path / "network.pt"
    restore(start, MODELS / FILE)
    first = trained(2)
    torch.testing.assert_close(first.encoder.state_dict(), start.encoder.state_dict(), atol=1e-6, rtol=0)
    assert 0 < (first.heads.weight - start.heads.weight).abs().max() < 0.01

    torch.save(
        torch.load(checkpoint) | {"step": 100, "progress": 0.9}, checkpoint
    )  # As if it had been stopped.
    further = trained(102)
    assert torch.load(checkpoint)["step"] == 102
    assert 0 < (further.heads.weight - first.heads.weight).abs().max() < 0.01
