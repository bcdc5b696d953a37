from typing import get_args

import onnx
import pytest
import torch
from torch import nn

from unseen import UnseenError
from unseen.inference.bundle import WEIGHTS, Bundle, Variant
from unseen.inference.cpu import OnnxRuntimeRunner
from unseen.inference.plan import VARIANTS
from unseen_export.tracing import TENSORRT_OPERATORS, trace
from unseen_export.variants import variant_of
from unseen_export.weights import load_weights, references, save_weights

UINT8, INT8 = onnx.TensorProto.UINT8, onnx.TensorProto.INT8


def test_weights_come_back_within_half_a_step(tmp_path):
    network = nn.Sequential(nn.Linear(100, 70), nn.Conv2d(30, 20, 3), nn.Embedding(90, 60))
    save_weights(network, tmp_path / "weights")
    assert (tmp_path / "weights").stat().st_size < 1.2 * sum(
        p.numel() for p in network.parameters()
    )
    loaded = load_weights(tmp_path / "weights")
    for name, weight in network.state_dict().items():
        assert (loaded[name] - weight).abs().max() <= weight.abs().max() / 253


def test_the_output_layer_stays_exact_in_8_bits_beside_a_huge_channel(tmp_path):
    torch.manual_seed(0)
    network = nn.ModuleDict({"write": nn.Linear(512, 200, bias=False)})
    save_weights(network, tmp_path / "weights")
    network.load_state_dict(load_weights(tmp_path / "weights"))
    module = nn.Module()
    module.network, module.forward = network, network["write"].forward
    states = torch.randn(3, 1, 512) * torch.tensor([1, 1e-3, 50]).view(3, 1, 1)
    states[..., 7] *= 100
    traced = trace(module, {"states": states}, ["logits"])
    graph = variant_of(traced, references(tmp_path / "weights"), "int8")
    assert {"MatMul", "MatMulInteger"} & {n.op_type for n in graph.graph.node} == {"MatMulInteger"}
    onnx.save(graph, tmp_path / "graph.onnx")
    found = OnnxRuntimeRunner(tmp_path / "graph.onnx").run({"states": states.numpy()})["logits"]
    exact = module(states).detach().numpy()
    assert (abs(found - exact).max(-1) < 1e-3 * abs(exact).max(-1)).all()


def test_an_operator_that_tensorrt_may_refuse_is_refused():
    class Indices(nn.Module):
        def forward(self, x):
            return x.nonzero()

    with pytest.raises(UnseenError, match="uses NonZero"):
        trace(Indices(), {"x": torch.ones(3)}, ["y"])


@pytest.mark.parametrize("graph", WEIGHTS)
@pytest.mark.parametrize("variant", get_args(Variant))
def test_shipped_graphs_are_small_and_standard(graph, variant):
    path = Bundle().graph(graph, variant)
    onnx.checker.check_model(path, full_check=True)
    model = onnx.load(path, load_external_data=False)
    assert (model.ir_version, [o.version for o in model.opset_import]) == (8, [17])
    assert path.stat().st_size < 300_000


@pytest.mark.parametrize("graph", WEIGHTS)
@pytest.mark.parametrize("variant", VARIANTS.values())
def test_shipped_graphs_keep_to_what_tensorrt_10_3_takes(graph, variant):
    """TensorRT-RTX is newer, so that it builds them does not show this."""
    model = onnx.load(Bundle().graph(graph, variant), load_external_data=False)
    nodes, constants = model.graph.node, {t.name: t for t in model.graph.initializer}
    assert {node.op_type for node in nodes} <= TENSORRT_OPERATORS
    bytes_in = {i.name for i in model.graph.input if i.type.tensor_type.elem_type == UINT8}
    levels = {name for name, tensor in constants.items() if tensor.data_type == INT8}
    for node in nodes:
        assert node.op_type == "Cast" or bytes_in.isdisjoint(node.input)
        assert node.op_type.endswith("Linear") or levels.isdisjoint(node.input)
        if node.op_type == "QuantizeLinear":
            zero_point = onnx.numpy_helper.to_array(constants[node.input[2]])
            assert (zero_point.dtype, zero_point) == ("int8", 0)
        if node.op_type == "Cast":
            assert node.attribute[0].i not in (UINT8, INT8)
