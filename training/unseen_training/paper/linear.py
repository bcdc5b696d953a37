"""Products with few distinct shapes.

For bfloat16 on a CPU, PyTorch compiles and keeps a kernel for each shape that it meets. Dialogs
give a new one at nearly every word, which costs a third of the time and gigabytes.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F


class Linear(nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        return linear(input, self.weight, self.bias)


def linear(inputs: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    if not torch.is_autocast_enabled("cpu"):
        return F.linear(inputs, weight, bias)
    rows = inputs.flatten(0, -2)
    grain = max(8, 1 << max(0, len(rows).bit_length() - 3))
    if spare := -len(rows) % grain:
        outputs = F.linear(torch.cat([rows, rows.new_zeros(spare, rows.shape[1])]), weight, bias)
        return outputs[:-spare].unflatten(0, inputs.shape[:-1])
    return F.linear(inputs, weight, bias)


def product(left: Tensor, right: Tensor) -> Tensor:
    """One for each dialog. These are small, so float32 does."""
    with torch.autocast("cpu", enabled=False):
        return left.float() @ right.float()
