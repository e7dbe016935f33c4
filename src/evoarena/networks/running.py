"""Working a network out, in compiled code."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evoarena.compiled.kernels import kernel
from evoarena.compiled.maths import clamp, exp
from evoarena.compiled.native import native
from evoarena.compiled.records import Array, Int32, Record, Value, dtype_of
from evoarena.networks.network import MAX_NEURONS, Network, NetworkLink

_STEEPNESS = 4.9  # as in the NEAT paper
_SATURATED = 8.0  # a sum beyond which the result no longer changes


class Synapse(Value):
    source: Int32
    target: Int32
    weight: float


class _Evaluation(Record):
    synapses: Array[Synapse]
    input_count: int
    output_count: int
    inputs: Array[float]  # case by case
    outputs: Array[float]
    values: Annotated[Array[float], MAX_NEURONS]


def synapses_of(links: Sequence[NetworkLink]) -> NDArray[Any]:
    return np.array(list(map(tuple, links)), dtype_of(Synapse))


@kernel
def squash(total: float) -> float:
    """From 0 to 1, and a half at 0."""
    return 1.0 / (1.0 + exp(-_STEEPNESS * clamp(total, -_SATURATED, _SATURATED)))


@kernel
def propagate(synapses: Array[Synapse], values: Array[float]) -> None:
    """From the inputs' values to those of all that have a link. The outputs must start at a half."""
    total = 0.0
    for index in range(len(synapses)):
        synapse = synapses[index]
        total += synapse.weight * values[synapse.source]
        if index + 1 == len(synapses) or synapses[index + 1].target != synapse.target:
            values[synapse.target], total = squash(total), 0.0


@kernel
def _run_batch(batch: _Evaluation) -> None:
    for case in range(len(batch.inputs) // batch.input_count):
        for index in range(batch.input_count):
            batch.values[index] = batch.inputs[case * batch.input_count + index]
        for index in range(batch.output_count):
            batch.values[batch.input_count + index] = 0.5
        propagate(batch.synapses, batch.values)
        for index in range(batch.output_count):
            batch.outputs[case * batch.output_count + index] = batch.values[batch.input_count + index]


def outputs_of(network: Network, cases: ArrayLike) -> NDArray[np.float64]:
    """Indexed [case, output], from values indexed [case, input]."""
    inputs = np.ascontiguousarray(cases, np.float64)
    if inputs.ndim != 2 or inputs.shape[1] != len(network.inputs):
        raise ValueError(f"Cases need the shape (cases, {len(network.inputs)}), not {inputs.shape}.")
    outputs = np.empty((len(inputs), len(network.outputs)))
    counts = {"input_count": inputs.shape[1], "output_count": outputs.shape[1]}
    synapses = synapses_of(network.links)
    native(_run_batch)(
        _Evaluation(synapses=synapses, inputs=inputs.ravel(), outputs=outputs.ravel(), **counts)
    )
    return outputs
