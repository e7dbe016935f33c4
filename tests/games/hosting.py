"""A real server that runs by itself, as somebody else's would, and a bad line to it."""

import contextlib
import random
import select
import socket
import threading
import time

from evoarena.common.errors import InputError
from evoarena.games.openarena.server import LOOPBACK, Server


@contextlib.contextmanager
def in_background(work):
    """`work` is called over and over."""
    stop = threading.Event()

    def run():
        with contextlib.suppress(InputError):  # a test has killed the server
            while not stop.is_set():
                work()

    (thread := threading.Thread(target=run)).start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


class Host:
    """`script` has console commands, by the number of frames since the first client came."""

    def __init__(self, server, script):
        self.server, self.script, self.said = server, dict(script), []
        self.address = f"{LOOPBACK}:{server.address[1]}"
        self._frames = None

    def play_frame(self):
        if self._frames is None and any("challenge ping" in line for line in self.said):
            self._frames = 0
        elif self._frames is not None:
            self._frames += 1
        self.server.step(self.script.pop(self._frames, ""))
        self.said += self.server.output()
        time.sleep(0.003)


@contextlib.contextmanager
def hosted(map_name="oa_dm4", commands=(), script=(), files=(), **settings):
    with Server(map_name, settings, dict(files)) as server:
        for command in commands:
            server.step(command)
        host = Host(server, script)
        with in_background(host.play_frame):
            yield host


@contextlib.contextmanager
def bad_line(host):
    """It loses, swaps, repeats, cuts and invents packets. Yields its address and a count of its deeds."""
    rng, deeds, held, client = random.Random(1), [0], [], []
    with socket.socket(type=socket.SOCK_DGRAM) as near, socket.socket(type=socket.SOCK_DGRAM) as far:
        near.bind((LOOPBACK, 0))
        far.bind((LOOPBACK, 0))

        def pass_on():
            for ready in select.select([near, far], [], [], 0.05)[0]:
                packet, sender = ready.recvfrom(65536)
                luck = rng.random()
                deeds[0] += luck < 0.25
                if ready is near:
                    client[:] = [sender]
                    if luck > 0.1:
                        far.sendto(packet, host.server.address)
                elif luck < 0.05:
                    held.append(packet)
                elif luck > 0.15:
                    spoilt = (
                        [packet[: rng.randrange(len(packet))], rng.randbytes(40), packet]
                        if luck < 0.25
                        else []
                    )
                    for one in (*spoilt, packet, *held):
                        near.sendto(one, client[0])
                    held.clear()

        with in_background(pass_on):
            yield f"{LOOPBACK}:{near.getsockname()[1]}", deeds
