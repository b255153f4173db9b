"""Plays a round robin among the functions in PLAYERS. Prints each game's link, and then the table.

    python3 round_robin.py [path to tictactoe [standard | ultimate]]

A player gets a `state` object of the JSON style, and returns a move, such as 5 or 53.
"""

import itertools, json, multiprocessing, shutil, socket, subprocess, sys, time
from collections import Counter
from contextlib import ExitStack

TIME_PER_MOVE = "500ms"
# Each pair plays each opening twice, once from either side.
OPENINGS = {"standard": ["1", "2", "51"], "ultimate": ["55", "19", "53,35"]}
# A link has all of its game's moves, so it opens on any server that has the page.
PAGE = "http://localhost:8080/"


def first_empty(state):
    return state["legal"][0]


def centre_first(state):
    return min(state["legal"], key=lambda move: (5, 1, 3, 7, 9, 2, 4, 6, 8).index(move % 10))


def always_five(state):
    return 5


def sleeper(state):
    time.sleep(3600 if state["counts"] else 0)  # from its second move on
    return first_empty(state)


PLAYERS = [first_empty, centre_first, always_five, sleeper]


class Seat:
    def __init__(self, port, command, cleanup):
        self.socket = cleanup.enter_context(socket.create_connection(("127.0.0.1", port)))
        self.events = map(json.loads, cleanup.enter_context(self.socket.makefile("rb")))
        self.send(command)

    def send(self, line):
        self.socket.sendall(f"{line}\n".encode())

    def next(self, *types):
        return next(e for e in self.events if e["type"] in (types or ("state", "end", "error")))


def play(seats, players, worker):
    """Returns the mark that lost, or None for a draw, and its fault if it made one."""
    events = {mark: seat.next() for mark, seat in seats.items()}
    while events["X"]["type"] == "state":
        mark = events["X"]["turn"]
        move = worker.apply_async(players[mark], [events[mark]])
        try:
            seats[mark].send(int(move.get(events[mark]["ms_left"] / 1000)))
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


def arrange(port, opening, players):
    """Plays one game from `opening`. Returns its loser, their fault, and the game's link."""
    # Players think in another process, since only a process can be stopped when it hangs.
    with multiprocessing.Pool(1) as worker, ExitStack() as cleanup:
        x = Seat(port, f"invite X {TIME_PER_MOVE} from {opening}", cleanup)
        o = Seat(port, f"room {x.next('invitation')['room']}", cleanup)
        loser, fault = play({"X": x, "O": o}, players, worker)
        # `moves` has a link unless the game was cancelled, which leaves only the opening.
        x.send("moves")
        answer = x.next("moves", "error")
        if answer["type"] == "error":
            x.send(f"moves from {opening}")
            answer = x.next("moves")
        return loser, fault, answer["link"]


def main(program="tictactoe", variant="standard"):
    if not shutil.which(program):
        sys.exit(f"{program} was not found. Install it, or give its path as the argument.")
    if variant not in OPENINGS:
        sys.exit(f"The variant is standard or ultimate, not {variant}.")
    flags = f"--listen 127.0.0.1:0 --menu-port 0 --web-port 0 --advertise {PAGE} --style json --variant {variant}"
    table = {player: Counter() for player in PLAYERS}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen([program, *flags.split()], **pipes) as server:
        try:
            server.stdout.readline()  # the game port's line comes before the menu port's
            port = int(server.stdout.readline().rpartition(":")[2])
            for opening, (x, o) in itertools.product(OPENINGS[variant], itertools.permutations(PLAYERS, 2)):
                players = {"X": x, "O": o}
                loser, fault, link = arrange(port, opening, players)
                result = {"X": "0-1", "O": "1-0", None: "draw"}[loser]
                print(f"{x.__name__:16} {o.__name__:16} {result:4} {link}", flush=True)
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
