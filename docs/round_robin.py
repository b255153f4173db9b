"""Plays a round robin among the functions in PLAYERS, and prints the table.

    python3 round_robin.py [path to tictactoe [standard | ultimate]]

A player gets a `state` object of the JSON style, and returns a move, such as 5 or 53.
"""

import itertools, json, multiprocessing, shutil, socket, subprocess, sys, time
from collections import Counter
from contextlib import ExitStack

SECONDS_PER_MOVE = 1


def first_empty(state):
    return state["legal"][0]


def centre_first(state):
    return min(state["legal"], key=lambda move: (5, 1, 3, 7, 9, 2, 4, 6, 8).index(move % 10))


def always_five(state):
    return 5


def sleeper(state):
    time.sleep(3600)


PLAYERS = [first_empty, centre_first, always_five, sleeper]


class Seat:
    def __init__(self, port, room, cleanup):
        self.socket = cleanup.enter_context(socket.create_connection(("127.0.0.1", port)))
        self.events = map(json.loads, cleanup.enter_context(self.socket.makefile("rb")))
        self.send(f"room {room}")
        # Once this one waits in the room or plays there, the next cannot overtake it.
        next(e for e in self.events if e.get("room") or e["type"] == "start")

    def send(self, line):
        self.socket.sendall(f"{line}\n".encode())

    def next(self):
        return next(e for e in self.events if e["type"] in ("state", "end", "error"))


def play(port, room, players):
    """Returns the mark that lost, or None for a draw, and its fault if it made one."""
    # Players think in another process, since only a process can be stopped when it hangs.
    with multiprocessing.Pool(1) as worker, ExitStack() as cleanup:
        worker.apply(int)  # waits until it has started, which is not on X's clock
        seats = {mark: Seat(port, room, cleanup) for mark in "XO"}
        events = {mark: seat.next() for mark, seat in seats.items()}
        while events["X"]["type"] == "state":
            mark = events["X"]["turn"]
            move = worker.apply_async(players[mark], [events[mark]])
            try:
                seats[mark].send(int(move.get(SECONDS_PER_MOVE)))
            except multiprocessing.TimeoutError:
                pass  # the server's clock ends the game
            except Exception as error:
                print(f"{players[mark].__name__} gave no move: {error!r}", file=sys.stderr)
                return mark, "illegal"
            events[mark] = seats[mark].next()
            if events[mark]["type"] == "error":
                return mark, "illegal"
            other = "O" if mark == "X" else "X"
            events[other] = seats[other].next()
    end = events["X"]
    # A hang on a first move cancels the game. That has no winner, but it does have `by`.
    return (end["by"], "hung") if end["by"] else ({"X": "O", "O": "X"}.get(end["winner"]), None)


def main(program="tictactoe", variant="standard"):
    if not shutil.which(program):
        sys.exit(f"{program} was not found. Install it, or give its path as the argument.")
    if variant not in ("standard", "ultimate"):
        sys.exit(f"The variant is standard or ultimate, not {variant}.")
    flags = f"--listen 127.0.0.1:0 --style json --variant {variant} --turn-timeout {SECONDS_PER_MOVE}s"
    table = {player: Counter() for player in PLAYERS}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen([program, *flags.split()], **pipes) as server:
        try:
            port = int(server.stdout.readline().rpartition(":")[2])
            for room, (x, o) in enumerate(itertools.permutations(PLAYERS, 2)):
                players = {"X": x, "O": o}
                loser, fault = play(port, room, players)
                for mark, player in players.items():
                    table[player]["lost" if mark == loser else "won" if loser else "drawn"] += 1
                if fault:
                    table[players[loser]][fault] += 1
        finally:
            server.kill()

    columns = ["won", "drawn", "lost", "illegal", "hung"]
    print(f"{'player':16}", *(f"{column:>7}" for column in columns))
    for player, row in sorted(table.items(), key=lambda it: it[1]["lost"] - it[1]["won"]):
        print(f"{player.__name__:16}", *(f"{row[column]:7}" for column in columns))


if __name__ == "__main__":
    main(*sys.argv[1:])
