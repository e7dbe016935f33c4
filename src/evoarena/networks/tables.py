"""A network as people read and write it: for each neuron, the weights of what feeds it."""

import textwrap
from collections.abc import Callable, Mapping

from evoarena.common.errors import InputError, suggestion
from evoarena.networks.network import MAX_HIDDEN, Network, NetworkLink, in_working_order, network_of, reached

NeuronTables = Mapping[str, Mapping[str, float]]
# Names the place in a file of a neuron's table, or of one link in it.
Where = Callable[[tuple[str, ...]], str]


def tables_of(network: Network) -> dict[str, dict[str, float]]:
    names, tables = network.names, dict[str, dict[str, float]]()
    for source, target, weight in network.links:
        tables.setdefault(names[target], {})[names[source]] = weight
    return tables | {name: tables.get(name, {}) for name in network.outputs}


def equations(network: Network) -> str:
    """The network as an equation for each neuron, with no line break inside a term."""
    lines = []
    for name, weights in tables_of(network).items():
        terms = " ".join(f"{'-' if w < 0 else '+'}~{abs(w):g}~{source}" for source, w in weights.items())
        line = f"{name} = squash({terms.removeprefix('+~') or 0})".replace("(-~", "(-")
        lines.append(textwrap.fill(line, 90, subsequent_indent="    ", break_on_hyphens=False))
    return "\n".join(lines).replace("~", " ")


def network_from_tables(
    inputs: tuple[str, ...], outputs: tuple[str, ...], tables: NeuronTables, where: Where
) -> Network:
    hidden = [name for name in tables if name not in inputs + outputs]
    if len(hidden) > MAX_HIDDEN:
        raise InputError(f"{where(())}: has {len(hidden)} hidden neurons. Give at most {MAX_HIDDEN}.")
    names = [*inputs, *outputs, *hidden]
    _check_names(inputs, outputs, tables, where)
    number = {name: index for index, name in enumerate(names)}
    links = [
        NetworkLink(number[source], number[target], weight)
        for target, weights in tables.items()
        for source, weight in weights.items()
    ]
    if cycle := [names[neuron] for neuron in _cycle_in(links)]:
        raise InputError(
            f"{where((cycle[1], cycle[0]))}: the links {' -> '.join(cycle)} form a cycle. Remove one of them."
        )
    heard = reached((number[name] for name in outputs), ((target, source) for source, target, _ in links))
    for name in hidden:
        if not tables[name]:
            raise InputError(f"{where((name,))}: nothing feeds {name}. Give it a weight, or remove it.")
        if number[name] not in heard:
            raise InputError(
                f"{where((name,))}: the links to {name} dangle, since it does not lead to "
                f"{' or '.join(outputs)}. Give it a weight there, or remove it."
            )
    return network_of(inputs, outputs, links)


def _check_names(
    inputs: tuple[str, ...], outputs: tuple[str, ...], tables: NeuronTables, where: Where
) -> None:
    for name in outputs:
        if name not in tables:
            raise InputError(f"{where(())}: has no neuron '{name}', which is the output. Add a table for it.")
    sources = [*inputs, *(name for name in tables if name not in outputs)]
    for target, weights in tables.items():
        if target in inputs:
            raise InputError(f"{where((target,))}: {target} is an input, so nothing can feed it. Rename it.")
        for source in weights:
            if source in outputs:
                raise InputError(
                    f"{where((target, source))}: the output {source} cannot feed {target}: "
                    "that would be a cycle, or lead nowhere. Remove the link."
                )
            if source not in sources:
                raise InputError(
                    f"{where((target, source))}: the link from '{source}' to {target} dangles, as that is "
                    f"neither an input nor a neuron. {suggestion(source, sources)}"
                )


def _cycle_in(links: list[NetworkLink]) -> list[int]:
    """The neurons of a cycle in order, with the first again at the end; empty if there is none."""
    stuck = {link.target for link in links} - set(in_working_order(links))
    feeder = {target: source for source, target, _ in links if source in stuck}
    trail = [min(stuck)] if stuck else []
    while trail and trail[-1] not in trail[:-1]:
        trail.append(feeder[trail[-1]])
    return trail[trail.index(trail[-1]) :][::-1] if trail else []
