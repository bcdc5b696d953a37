"""The vision half of the paper's Q-BOT, with random weights, which do for timing.

PSPNet-ResNet50 segments each frame at 473x473 and VGG19 reads the coloured map. The paper's
dialog networks are left out, which flatters it.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from unseen_training.paper.features.palette import ADE20K_LABELS, palette
from unseen_training.paper.features.pictures import FRAME_SIDE, VGG19
from unseen_training.paper.features.pspnet import PSPNET_SIDE, PSPNet


class PaperPipeline(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.pspnet, self.vgg19, self.palette = PSPNet(), VGG19(), palette(ADE20K_LABELS)

    @torch.inference_mode()
    def forward(self, frame: Tensor) -> Tensor:
        """From one frame of bytes [height, width, 3]."""
        image = F.interpolate(frame.permute(2, 0, 1)[None] / 255, PSPNET_SIDE, mode="bilinear")
        coloured = self.palette[self.pspnet(image.contiguous())].permute(0, 3, 1, 2)
        return self.vgg19(F.interpolate(coloured, FRAME_SIDE))
