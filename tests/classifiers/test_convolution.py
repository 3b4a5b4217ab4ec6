import pytest
import torch

from bearingdx.classifiers.network import ConvolutionBlock
from tests.naive import convolution_layers


@pytest.mark.parametrize("length", [1, 2, 9, 64])
@pytest.mark.parametrize(("kernel", "pooling"), [(3, 3), (2, 2), (3, 2)])
def test_it_equals_torchs_own_layers_forwards_and_backwards(length, kernel, pooling):
    torch.manual_seed(0)
    block = ConvolutionBlock(5, 7, kernel, pooling).double()
    x = torch.randn(4, 5, length, dtype=torch.float64, requires_grad=True)
    outputs = [network(x) for network in (block, convolution_layers(block))]
    torch.testing.assert_close(*outputs)
    gradients = [torch.autograd.grad((y**2).sum(), [x, *block.parameters()]) for y in outputs]
    torch.testing.assert_close(*gradients)
