"""What depends on what in a float graph."""

import onnx

PRODUCTS = frozenset({"MatMul", "Gemm", "Conv", "ConvTranspose"})


class Flow:
    def __init__(self, model: onnx.ModelProto) -> None:
        graph = onnx.shape_inference.infer_shapes(model).graph
        types = {t.name: t.data_type for t in graph.initializer} | {
            value.name: value.type.tensor_type.elem_type
            for value in (*graph.input, *graph.value_info, *graph.output)
        }
        self.floats = {name for name, kind in types.items() if kind == onnx.TensorProto.FLOAT}

        varying = {value.name for value in graph.input}
        for node in graph.node:
            if node.op_type != "Shape" and varying.intersection(node.input):
                varying.update(node.output)
        self.activations = self.floats & varying
        """Float tensors that depend on the values of the inputs."""

        self.before_a_product: set[str] = set()
        """The others make up the heads, from the last products to the outputs."""
        for node in reversed(graph.node):
            feeds_one = node.op_type != "Shape" and self.before_a_product.intersection(node.output)
            if node.op_type in PRODUCTS or feeds_one:
                self.before_a_product.update(node.input)

        self.widened = {n.output[0]: n for n in graph.node if n.op_type == "DequantizeLinear"}
        """For each 8-bit weight, the node that makes it float."""
        self.weight_products = [
            node
            for node in graph.node
            if node.op_type == "MatMul"
            and node.input[0] in self.activations
            and node.input[1] in self.widened
            and node.output[0] in self.before_a_product
        ]
        """Products with an 8-bit matrix, outside the heads."""
