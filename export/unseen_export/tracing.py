"""PyTorch modules as ONNX graphs that TensorRT 10.3 and later can take."""

import io
import warnings
from collections.abc import Mapping, Sequence

import onnx
import torch
from torch import Tensor, nn

from unseen.errors import UnseenError

OPSET, IR_VERSION = 17, 8

# The part of TensorRT's operator list that the models use.
TENSORRT_OPERATORS = frozenset(
    "Abs Add And ArgMax AveragePool BatchNormalization Cast Ceil Clip Concat Constant "
    "ConstantOfShape Conv ConvTranspose Cos CumSum DepthToSpace DequantizeLinear Div Einsum Elu "
    "Equal Erf Exp Expand Flatten Floor Gather GatherElements GatherND Gemm GlobalAveragePool "
    "Greater GreaterOrEqual GridSample HardSigmoid HardSwish Identity InstanceNormalization "
    "LayerNormalization LeakyRelu Less LessOrEqual Log LogSoftmax MatMul Max MaxPool Min Mod Mul "
    "Neg Not Or Pad Pow PRelu QuantizeLinear Range Reciprocal ReduceL2 ReduceMax ReduceMean "
    "ReduceMin ReduceProd ReduceSum Relu Reshape Resize ScatterND Shape Sigmoid Sin Slice Softmax "
    "Softplus SpaceToDepth Split Sqrt Squeeze Sub Tanh Tile Transpose Unsqueeze Where".split()
)


class Held(nn.Module):
    """Every traced module holds its network under this one name."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return self.network(*inputs)


def trace(
    module: nn.Module,
    inputs: Mapping[str, Tensor],
    outputs: Sequence[str],
    dynamic_axes: Mapping[str, Mapping[int, str]] | None = None,
) -> onnx.ModelProto:
    file = io.BytesIO()
    with torch.no_grad(), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the parity check answers the tracer's doubts
        # The TorchScript exporter writes opset 17 directly and keeps each weight's name.
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            file,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes=dynamic_axes,
            opset_version=OPSET,
            dynamo=False,
            do_constant_folding=False,
            keep_initializers_as_inputs=True,  # or equal weights would be merged under one name
        )
    model = onnx.load_from_string(file.getvalue())
    model.ir_version = IR_VERSION
    check_operators(model)
    for node in model.graph.node:
        node.ClearField("name")
    return model


def check_operators(model: onnx.ModelProto) -> None:
    if foreign := {node.op_type for node in model.graph.node} - TENSORRT_OPERATORS:
        raise UnseenError(
            f"the model uses {', '.join(sorted(foreign))}, which is not known to build with "
            "TensorRT; choose another architecture"
        )
