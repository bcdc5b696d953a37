import onnx
import pytest
import torch
from torch import nn

from unseen import UnseenError
from unseen.inference.bundle import WEIGHTS, Bundle
from unseen_export.tracing import TENSORRT_OPERATORS, trace
from unseen_export.weights import load_weights, save_weights

SIZES = {
    "prompt_length": (1, 64, 384),
    "beams": (1, 4, 4),
    "past_beams": (1, 4, 4),
    "past_length": (0, 16, 128),
}


def test_weights_come_back_within_half_a_step(tmp_path):
    network = nn.Sequential(nn.Linear(100, 70), nn.Conv2d(30, 20, 3), nn.Embedding(90, 60))
    save_weights(network, tmp_path / "weights")
    assert (tmp_path / "weights").stat().st_size < 1.2 * sum(
        p.numel() for p in network.parameters()
    )
    loaded = load_weights(tmp_path / "weights")
    for name, weight in network.state_dict().items():
        assert (loaded[name] - weight).abs().max() <= weight.abs().max() / 253


def test_an_operator_that_tensorrt_may_refuse_is_refused():
    class Indices(nn.Module):
        def forward(self, x):
            return x.nonzero()

    with pytest.raises(UnseenError, match="uses NonZero"):
        trace(Indices(), {"x": torch.ones(3)}, ["y"])


@pytest.mark.parametrize("graph", WEIGHTS)
def test_shipped_graphs_are_small_and_standard(graph):
    for variant in ("int8", "float"):
        path = Bundle().graph(graph, variant)
        onnx.checker.check_model(path)
        model = onnx.load(path, load_external_data=False)
        assert (model.ir_version, [o.version for o in model.opset_import]) == (8, [17])
        assert path.stat().st_size < 300_000
    assert {node.op_type for node in model.graph.node} <= TENSORRT_OPERATORS


@pytest.mark.parametrize(
    ("graph", "variant", "builds"),
    [*((graph, "float", True) for graph in WEIGHTS), ("encoder", "int8", False)],
)
def test_tensorrt_rtx_builds_the_float_graphs(graph, variant, builds):
    """TensorRT-RTX builds with no GPU. It cannot run the engines here."""
    pytest.importorskip("tensorrt_rtx_libs")
    import tensorrt_rtx_bindings as trt

    path = Bundle().graph(graph, variant)
    logger = trt.Logger(trt.Logger.ERROR)
    builder = trt.Builder(logger)
    network = builder.create_network(1 << int(trt.NetworkDefinitionCreationFlag.STRONGLY_TYPED))
    parser = trt.OnnxParser(network, logger)
    assert parser.parse_from_file(str(path)) == builds, parser.num_errors and parser.get_error(0)
    if builds:
        profile, config = builder.create_optimization_profile(), builder.create_builder_config()
        for tensor in onnx.load(path, load_external_data=False).graph.input:
            axes = [
                SIZES.get(d.dim_param, [d.dim_value] * 3) for d in tensor.type.tensor_type.shape.dim
            ]
            profile.set_shape(tensor.name, *zip(*axes, strict=True))
        config.add_optimization_profile(profile)
        assert builder.build_serialized_network(network, config).nbytes > 1e6
