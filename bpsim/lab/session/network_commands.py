"""Edits to the shape of a session's network."""

from collections.abc import Callable

from bpsim.engine.network import Network
from bpsim.lab.experiments.dependent_settings import new_layer_activation
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.experiments.weight_edits import Weight, carried_over, carried_weight, renumbered, without_neuron
from bpsim.lab.session.session import Session

_NEW_LAYER_SIZE = 3


def resize_layer(session: Session, layer: int, size: int | None = None, by: int = 0) -> None:
    """Gives a hidden layer `size` neurons, or `by` more. The other weights stay. With none left, the layer goes."""
    hidden = list(session.experiment.design.hidden)
    if layer >= len(hidden) or size == hidden[layer]:
        return
    hidden[layer] = hidden[layer] + by if size is None else size
    if hidden[layer] == 0:
        remove_layer(session, layer)
        return
    _carry_over(session, "hidden", hidden)


def toggle_direct_links(session: Session) -> None:
    """Weights that were trained, edited or frozen stay."""
    experiment = session.experiment
    if experiment.weights or experiment.frozen or len(session.learnt) or session.standing.changes:
        _carry_over(session, "direct", not experiment.design.direct)
    else:
        session.change(direct=not experiment.design.direct)


def add_direct_links(session: Session) -> None:
    if not session.experiment.design.direct:
        toggle_direct_links(session)


def _carry_over(session: Session, setting: str, value: object) -> None:
    old, resized = session.network, session.experiment.with_settings(**{setting: value})
    network = carried_over(old, resized.starting_network(), silent=len(session.learnt) > 0)
    _begin_resized(session, resized, network, setting, lambda weight: carried_weight(old, network, weight))


def remove_neuron(session: Session, layer: int, neuron: int) -> None:
    hidden = list(session.experiment.design.hidden)
    if layer >= len(hidden) or neuron >= hidden[layer] - 1:
        resize_layer(session, layer, by=-1)
        return
    hidden[layer] -= 1
    resized, network = session.experiment.with_settings(hidden=hidden), without_neuron(session.network, layer, neuron)
    _begin_resized(session, resized, network, "hidden", lambda weight: renumbered(weight, layer, neuron))


def _begin_resized(
    session: Session, resized: Experiment, network: Network, setting: str, renamed: Callable[[Weight], Weight | None]
) -> None:
    old, before_cut = session.experiment, session.around.before_cut
    frozen = {weight: new for weight in old.frozen if (new := renamed(weight))}
    searches = old.searches and not old.frozen  # carried weights would rule the search out
    start = resized if searches else session.with_present_weights(resized, network, frozenset(frozen.values()))
    session.begin(start, goes_on=not searches)
    session.note_choices(old, [setting])
    session.note_cut({frozen[weight]: value for weight, value in before_cut.items() if weight in frozen})


def with_layer(experiment: Experiment, layer: int) -> dict[str, object]:
    """The settings for a new hidden layer at this place."""
    hidden, activations = list(experiment.design.hidden), list(experiment.design.activations)
    hidden.insert(layer, hidden[min(layer, len(hidden) - 1)] if hidden else _NEW_LAYER_SIZE)
    activations.insert(min(layer, len(activations) - 1), new_layer_activation(experiment.design))
    return {"hidden": hidden, "activations": activations}


def insert_layer(session: Session, layer: int) -> None:
    session.change(**with_layer(session.experiment, layer))


def remove_layer(session: Session, layer: int) -> None:
    hidden, activations = list(session.experiment.design.hidden), list(session.experiment.design.activations)
    if layer < len(hidden):
        del hidden[layer], activations[layer]
        session.change(hidden=hidden, activations=activations)


def set_activation(session: Session, layer: int, name: str) -> None:
    session.change(**session.experiment.with_activation(layer, name))
