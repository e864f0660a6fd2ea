"""Records PyTorch's Adam into adam_steps.json. Needs torch: python tests/engine/record_adam.py"""

import json
from pathlib import Path

import torch
from torch import nn


def record(activations, loss, batch_size, l2):
    layers = [nn.Linear(3, 4), nn.Linear(4, 2)]
    model = nn.Sequential(layers[0], {"tansig": nn.Tanh(), "relu": nn.ReLU()}[activations[0]], layers[1])
    inputs, labels = torch.randn(7, 3).round(decimals=2), torch.randint(2, (7,))
    targets = torch.eye(2)[labels]
    groups = [
        {"params": [layer.weight for layer in layers], "weight_decay": l2},
        {"params": [layer.bias for layer in layers]},
    ]
    optimiser = torch.optim.Adam(groups, lr=0.05)

    def weights():
        return [torch.column_stack([layer.bias, layer.weight]).tolist() for layer in layers]

    steps = {0: weights()}
    for epoch in range(1, 41):
        for x, d in zip(inputs.split(batch_size), targets.split(batch_size), strict=True):
            optimiser.zero_grad()
            v = model(x)
            (((d - v) ** 2).sum(1).mean() / 2 if loss == "squared" else nn.functional.cross_entropy(v, d)).backward()
            optimiser.step()
        if epoch in (1, 2, 40):
            steps[epoch] = weights()
    settings = {"method": "adam", "eta": 0.05, "loss": loss, "batch_size": batch_size, "l2": l2}
    data = {"inputs": inputs.tolist(), "targets": targets.tolist()}
    return {"activations": activations, "settings": settings, **data, "weights": steps}


if __name__ == "__main__":
    torch.manual_seed(0)
    torch.set_default_dtype(torch.float64)
    runs = [
        record(["tansig", "purelin"], "squared", 7, 0),
        record(["tansig", "purelin"], "squared", 1, 0.01),
        record(["relu", "softmax"], "cross_entropy", 3, 0),
    ]
    lines = ",\n".join(map(json.dumps, runs))
    Path(__file__).with_name("adam_steps.json").write_text(
        f'{{"torch": "{torch.__version__}", "runs": [\n{lines}\n]}}\n'
    )
