"""Other libraries doing the engine's work: float64, exact sigmoid, one thread, plain descent.

Each takes (weights, inputs, targets, batch size or None) and returns a function that trains so many epochs.
"""

import ctypes
import ctypes.util
import tempfile
import warnings

import numpy as np

ETA = 0.01


def fann(weights, inputs, targets, batch):
    path = ctypes.util.find_library("doublefann")
    if not path:
        raise ImportError("libdoublefann")
    library, pointer = ctypes.CDLL(path), ctypes.c_void_p
    library.fann_create_standard_array.restype = library.fann_read_train_from_file.restype = pointer
    sizes = [inputs.shape[1], *map(len, weights)]
    net = pointer(library.fann_create_standard_array(len(sizes), (ctypes.c_uint * len(sizes))(*sizes)))
    sigmoid, linear_error, incremental, whole_batch = 3, 0, 0, 1
    library.fann_set_activation_function_hidden(net, sigmoid)
    library.fann_set_activation_function_output(net, sigmoid)
    library.fann_set_train_error_function(net, linear_error)
    library.fann_set_training_algorithm(net, incremental if batch else whole_batch)
    library.fann_set_learning_rate(net, ctypes.c_float(ETA))
    library.fann_randomize_weights(net, ctypes.c_double(-0.5), ctypes.c_double(0.5))
    with tempfile.TemporaryDirectory() as folder:
        file = f"{folder}/samples.train"
        np.savetxt(file, np.hstack([inputs, targets]), header=f"{len(inputs)} {sizes[0]} {sizes[-1]}", comments="")
        data = pointer(library.fann_read_train_from_file(file.encode()))
    return lambda epochs: library.fann_train_on_data(net, data, epochs, 0, ctypes.c_float(-1))


def numpy(weights, inputs, targets, batch):
    layers = [(matrix[:, 1:].T.copy(), matrix[:, 0].copy()) for matrix in weights]
    batches = _batches(inputs, targets, batch)

    def train(epochs):
        for _ in range(epochs):
            error = 0.0
            for x, d in batches:
                signals = [x]
                for w, b in layers:
                    signals.append(1 / (1 + np.exp(-(signals[-1] @ w + b))))
                back = d - signals[-1]
                error += np.vdot(back, back)
                back *= ETA / len(x)
                for index in range(len(layers) - 1, -1, -1):
                    (w, b), o = layers[index], signals[index + 1]
                    delta = back * o * (1 - o)
                    if index:
                        back = delta @ w.T
                    w += signals[index].T @ delta
                    b += delta.sum(axis=0)

    return train


def scikit_learn(weights, inputs, targets, batch):
    """Its output layer is always linear."""
    from sklearn.neural_network import MLPRegressor

    model = MLPRegressor(
        hidden_layer_sizes=[len(matrix) for matrix in weights[:-1]], activation="logistic", solver="sgd", alpha=0,
        batch_size=batch or len(inputs), learning_rate_init=ETA, momentum=0, shuffle=False, n_iter_no_change=10**9,
    )  # fmt: skip

    def train(epochs):
        with warnings.catch_warnings(action="ignore"):
            model.set_params(max_iter=epochs).fit(inputs, targets.squeeze())

    return train


def pytorch(weights, inputs, targets, batch, optimiser="SGD"):
    import torch

    torch.set_num_threads(1)
    layers = [torch.nn.Linear(matrix.shape[1] - 1, len(matrix), dtype=torch.float64) for matrix in weights]
    model = torch.nn.Sequential(*(part for layer in layers for part in (layer, torch.nn.Sigmoid())))
    stepper = getattr(torch.optim, optimiser)(model.parameters(), lr=ETA)
    batches = _batches(torch.tensor(inputs), torch.tensor(targets), batch)

    def train(epochs):
        for _ in range(epochs):
            for x, d in batches:
                stepper.zero_grad()
                torch.nn.functional.mse_loss(model(x), d).backward()
                stepper.step()

    return train


def _batches(inputs, targets, batch):
    size = batch or len(inputs)
    return [(inputs[start : start + size], targets[start : start + size]) for start in range(0, len(inputs), size)]


PEERS = {"FANN": fann, "NumPy": numpy, "scikit-learn": scikit_learn, "PyTorch": pytorch}
