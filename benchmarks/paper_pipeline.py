"""The vision half of the paper's Q-BOT, with random weights, which do for timing.

PSPNet-ResNet50 segments each frame at 473x473 and VGG19 reads the coloured map. The paper's
dialog networks are left out, which flatters it.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F


def conv(inputs: int, outputs: int, size: int, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    padding = dilation * (size // 2)
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, size, stride, padding, dilation, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


class Bottleneck(nn.Module):
    def __init__(self, inputs: int, width: int, stride: int, dilation: int) -> None:
        super().__init__()
        self.body = nn.Sequential(
            conv(inputs, width, 1),
            conv(width, width, 3, stride, dilation),
            conv(width, 4 * width, 1)[:2],
        )
        self.skip = conv(inputs, 4 * width, 1, stride)[:2] if inputs != 4 * width else nn.Identity()

    def forward(self, planes: Tensor) -> Tensor:
        return F.relu(self.body(planes) + self.skip(planes))


class PSPNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        layers = [conv(3, 64, 3, 2), conv(64, 64, 3), conv(64, 128, 3), nn.MaxPool2d(3, 2, 1)]
        inputs = 128
        for width, blocks, stride, dilation in (
            (64, 3, 1, 1),
            (128, 4, 2, 1),
            (256, 6, 1, 2),
            (512, 3, 1, 4),
        ):
            for block in range(blocks):
                layers.append(Bottleneck(inputs, width, 1 if block else stride, dilation))
                inputs = 4 * width
        self.resnet = nn.Sequential(*layers)
        self.pyramid = nn.ModuleList(
            nn.Sequential(nn.AdaptiveAvgPool2d(bins), conv(2048, 512, 1)) for bins in (1, 2, 3, 6)
        )
        self.classify = nn.Sequential(conv(4096, 512, 3), nn.Conv2d(512, 150, 1))

    def forward(self, images: Tensor) -> Tensor:
        planes = self.resnet(images)
        pooled = [
            F.interpolate(level(planes), planes.shape[2:], mode="bilinear")
            for level in self.pyramid
        ]
        logits = self.classify(torch.cat([planes, *pooled], 1))
        return F.interpolate(logits, images.shape[2:], mode="bilinear").argmax(1)


def vgg19_features() -> nn.Sequential:
    layers: list[nn.Module] = []
    inputs = 3
    for width, count in ((64, 2), (128, 2), (256, 4), (512, 4), (512, 4)):
        for _ in range(count):
            layers += [nn.Conv2d(inputs, width, 3, padding=1), nn.ReLU(inplace=True)]
            inputs = width
        layers.append(nn.MaxPool2d(2))
    return nn.Sequential(*layers)


class PaperPipeline(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.pspnet, self.vgg19, self.palette = PSPNet(), vgg19_features(), nn.Embedding(150, 3)

    @torch.inference_mode()
    def forward(self, frame: Tensor) -> Tensor:
        """From one frame of bytes [height, width, 3]."""
        image = F.interpolate(frame.permute(2, 0, 1)[None] / 255, (473, 473), mode="bilinear")
        coloured = self.palette(self.pspnet(image.contiguous())).permute(0, 3, 1, 2)
        return self.vgg19(F.interpolate(coloured, (224, 224)))
