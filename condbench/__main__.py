from condbench.cli import start

start()
